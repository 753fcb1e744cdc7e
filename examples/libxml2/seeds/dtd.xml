<?xml version="1.0" encoding="ISO-8859-1"?>
<!DOCTYPE list [
<!ELEMENT list (item+, (note | tag)*)>
<!ELEMENT item (#PCDATA | tag)*>
<!ELEMENT note ANY>
<!ELEMENT tag EMPTY>
<!ATTLIST item id ID #REQUIRED kind (old | new) "new" next IDREF #IMPLIED>
<!ENTITY greeting "hello &#x41;">
<!ENTITY % more "<!NOTATION gif PUBLIC 'gif'>">
%more;
]>
<list><item id="a" next="b">&greeting;</item><item id="b"><tag/></item></list>
