-- Settings that give stored numbers their meaning. A service does not start with another value.
CREATE TABLE IF NOT EXISTS pinned_settings (
    name  VARCHAR(64) NOT NULL PRIMARY KEY,
    value VARCHAR(64) NOT NULL
) COLLATE utf8mb4_0900_bin;

INSERT IGNORE INTO pinned_settings (name, value)
SELECT 'ORDERLY_CURRENCY', currency FROM orders ORDER BY created_at DESC LIMIT 1;

-- A return is shown in its order's currency, which need not be the shop's present one.
-- Each ALTER is skipped if its first column is there, so that an interrupted run can start again.

SET @step = IF(
    EXISTS (SELECT 1 FROM information_schema.columns
            WHERE table_schema = DATABASE() AND table_name = 'returns' AND column_name = 'currency'),
    'DO 0',
    'ALTER TABLE returns
        ADD COLUMN currency CHAR(3) NOT NULL DEFAULT ''XXX''');
PREPARE step FROM @step;
EXECUTE step;

UPDATE returns JOIN orders ON orders.sn = returns.order_sn SET returns.currency = orders.currency;
