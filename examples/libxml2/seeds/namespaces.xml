<a:root xmlns:a="urn:a" xmlns="urn:b" xml:lang="en">
  <!-- a comment --><?target data?>
  <leaf a:size='3'>café &amp; &#233;<![CDATA[<raw>]]></leaf>
</a:root>
