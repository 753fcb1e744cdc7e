WITH RECURSIVE n(x) AS (SELECT 1 UNION ALL SELECT x + 1 FROM n LIMIT 5)
SELECT x, sum(x) OVER (ORDER BY x ROWS 1 PRECEDING), printf('%05d', x), substr(hex(x), 2), date('2020-01-31', '+1 month')
FROM n LEFT JOIN (SELECT 2 AS y) ON x = y WHERE x NOT IN (3, NULL) OR x BETWEEN 1 AND 4 GROUP BY x HAVING count(*) ORDER BY 2;
SELECT CASE WHEN 1 THEN CAST('7e1' AS INT) END, json_extract('{"a":[1]}', '$.a[0]') EXCEPT SELECT 1, 2;
