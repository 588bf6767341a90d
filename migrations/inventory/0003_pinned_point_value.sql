-- Settings that give stored numbers their meaning. A service does not start with another value.
CREATE TABLE IF NOT EXISTS pinned_settings (
    name  VARCHAR(64) NOT NULL PRIMARY KEY,
    value VARCHAR(64) NOT NULL
) COLLATE utf8mb4_0900_bin;

-- What a point was worth in the last order that spent any.
INSERT IGNORE INTO pinned_settings (name, value)
SELECT 'ORDERLY_POINT_VALUE',
       CAST(quote ->> '$.amounts.points_discount' AS SIGNED) DIV CAST(quote ->> '$.points_spent' AS SIGNED)
FROM reservations
WHERE order_sn = (SELECT order_sn FROM point_entries WHERE kind = 'spent' ORDER BY id DESC LIMIT 1);
