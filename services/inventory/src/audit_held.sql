-- What the reservations hold of each SKU. This repeats `Holding::of` on purpose, as a second opinion.
SELECT
    sku,
    CAST(SUM(IF(status = ?, quantity, 0)) AS SIGNED) AS reserved,
    CAST(SUM(CASE status WHEN ? THEN 0 WHEN ? THEN refunded - restocked ELSE quantity - restocked END) AS SIGNED) AS sold,
    CAST(SUM(IF(status = ?, quantity - refunded, 0)) AS SIGNED) AS unshipped,
    CAST(SUM(IF(in_sale AND status NOT IN (?), quantity - refunded, 0)) AS SIGNED) AS sale_taken
FROM (
    SELECT
        l.sku, l.quantity, r.status, l.sale = s.sale_id AS in_sale,
        COALESCE(CAST(JSON_EXTRACT(r.refunded_lines, CONCAT('$.', JSON_QUOTE(l.sku) COLLATE utf8mb4_0900_bin, '.refunded')) AS SIGNED), 0) AS refunded,
        COALESCE(CAST(JSON_EXTRACT(r.refunded_lines, CONCAT('$.', JSON_QUOTE(l.sku) COLLATE utf8mb4_0900_bin, '.restocked')) AS SIGNED), 0) AS restocked
    FROM skus s
    STRAIGHT_JOIN reservation_lines l ON l.sku = s.sku
    STRAIGHT_JOIN reservations r ON r.order_sn = l.order_sn
    WHERE s.sku IN (?)
) AS held
GROUP BY sku
