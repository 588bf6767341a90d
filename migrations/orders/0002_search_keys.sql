-- Orders are searched by normalised phone and tracking numbers.
-- An interrupted migration is run again from its start, and MySQL has no ADD COLUMN IF NOT EXISTS.
-- So each ALTER, which is atomic, is skipped if its first column is there.

-- Work that `migrate` does in Rust, after the SQL files. Services do not start while a row is here.
CREATE TABLE IF NOT EXISTS backfills (
    name     VARCHAR(64)  NOT NULL PRIMARY KEY,
    last_key VARCHAR(255) NOT NULL DEFAULT ''
) COLLATE utf8mb4_0900_bin;

SET @step = IF(
    EXISTS (SELECT 1 FROM information_schema.columns
            WHERE table_schema = DATABASE() AND table_name = 'orders' AND column_name = 'tracking_key'),
    'DO 0',
    'ALTER TABLE orders
        ADD COLUMN tracking_key VARCHAR(255),
        DROP KEY by_tracking,
        ADD KEY by_tracking (tracking_key)');
PREPARE step FROM @step;
EXECUTE step;

REPLACE INTO backfills (name) VALUES ('order_search_keys');
