-- Drops what only format 1 used.
-- An interrupted migration is run again from its start, and MySQL has no ADD COLUMN IF NOT EXISTS.
-- So each ALTER, which is atomic, is skipped if it has been made.

SET @step = IF(
    NOT EXISTS (SELECT 1 FROM information_schema.columns
            WHERE table_schema = DATABASE() AND table_name = 'reservations' AND column_name = 'marked_at'),
    'DO 0',
    'ALTER TABLE reservations
        DROP KEY by_mark,
        DROP COLUMN marked_at,
        DROP COLUMN old_refunded_lines,
        ADD KEY by_request (request_key)');
PREPARE step FROM @step;
EXECUTE step;

SET @step = IF(
    NOT EXISTS (SELECT 1 FROM information_schema.columns
            WHERE table_schema = DATABASE() AND table_name = 'reservation_lines' AND column_name = 'quantity'),
    'DO 0',
    'ALTER TABLE reservation_lines
        DROP COLUMN quantity');
PREPARE step FROM @step;
EXECUTE step;
