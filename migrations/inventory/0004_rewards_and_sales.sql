-- A reward that cannot be taken back is owed. A sale keeps its identity when it is edited. SKUs have versions.
-- Each ALTER is skipped if its first column is there, so that an interrupted run can start again.

SET @step = IF(
    EXISTS (SELECT 1 FROM information_schema.columns
            WHERE table_schema = DATABASE() AND table_name = 'reservations' AND column_name = 'reward_forfeited'),
    'DO 0',
    'ALTER TABLE reservations
        ADD COLUMN reward_forfeited BOOLEAN NOT NULL DEFAULT FALSE');
PREPARE step FROM @step;
EXECUTE step;

SET @step = IF(
    EXISTS (SELECT 1 FROM information_schema.columns
            WHERE table_schema = DATABASE() AND table_name = 'point_balances' AND column_name = 'owed'),
    'DO 0',
    'ALTER TABLE point_balances
        ADD COLUMN owed BIGINT NOT NULL DEFAULT 0,
        ADD CONSTRAINT debt_is_not_negative CHECK (owed >= 0)');
PREPARE step FROM @step;
EXECUTE step;

SET @step = IF(
    EXISTS (SELECT 1 FROM information_schema.columns
            WHERE table_schema = DATABASE() AND table_name = 'point_entries' AND column_name = 'owed'),
    'DO 0',
    'ALTER TABLE point_entries
        ADD COLUMN owed BIGINT NOT NULL DEFAULT 0 COMMENT ''the change in what the member owes''');
PREPARE step FROM @step;
EXECUTE step;

SET @step = IF(
    EXISTS (SELECT 1 FROM information_schema.columns
            WHERE table_schema = DATABASE() AND table_name = 'skus' AND column_name = 'sale_id'),
    'DO 0',
    'ALTER TABLE skus
        ADD COLUMN sale_id DATETIME(3) COMMENT ''the start that the sale was first given'',
        ADD COLUMN version BIGINT NOT NULL DEFAULT 0 COMMENT ''of its terms''');
PREPARE step FROM @step;
EXECUTE step;

UPDATE skus SET sale_id = sale_starts_at WHERE sale_id IS NULL;

-- Refunded units no longer count against a sale.
UPDATE skus SET sale_taken = (
    SELECT COALESCE(SUM(l.quantity - COALESCE(CAST(JSON_EXTRACT(
        r.refunded_lines, CONCAT('$.', JSON_QUOTE(l.sku) COLLATE utf8mb4_0900_bin, '.refunded')) AS SIGNED), 0)), 0)
    FROM reservation_lines l STRAIGHT_JOIN reservations r ON r.order_sn = l.order_sn
    WHERE l.sku = skus.sku AND l.sale = skus.sale_id AND r.status NOT IN (4, 5)
)
WHERE sale_id IS NOT NULL;
