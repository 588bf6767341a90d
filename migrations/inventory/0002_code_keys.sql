-- Coupons are looked up by a normalised code, and SKUs that look alike can be found.
-- An interrupted migration is run again from its start, and MySQL has no ADD COLUMN IF NOT EXISTS.
-- So each ALTER, which is atomic, is skipped if its first column is there.

-- Work that `migrate` does in Rust, after the SQL files. Services do not start while a row is here.
CREATE TABLE IF NOT EXISTS backfills (
    name     VARCHAR(64)  NOT NULL PRIMARY KEY,
    last_key VARCHAR(255) NOT NULL DEFAULT ''
) COLLATE utf8mb4_0900_bin;

SET @step = IF(
    EXISTS (SELECT 1 FROM information_schema.columns
            WHERE table_schema = DATABASE() AND table_name = 'coupons' AND column_name = 'code_key'),
    'DO 0',
    'ALTER TABLE coupons
        ADD COLUMN code_key VARCHAR(255),
        ADD UNIQUE KEY by_code_key (code_key)');
PREPARE step FROM @step;
EXECUTE step;

SET @step = IF(
    EXISTS (SELECT 1 FROM information_schema.columns
            WHERE table_schema = DATABASE() AND table_name = 'skus' AND column_name = 'lookalike_key'),
    'DO 0',
    'ALTER TABLE skus
        ADD COLUMN lookalike_key VARCHAR(255),
        ADD KEY by_lookalike (lookalike_key)');
PREPARE step FROM @step;
EXECUTE step;

REPLACE INTO backfills (name) VALUES ('coupon_code_keys'), ('sku_lookalike_keys');
