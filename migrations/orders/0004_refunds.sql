-- A refund can undo a whole purchase, and every payout of a refund is booked under its attempt.
-- Each ALTER is skipped if its first column is there, so that an interrupted run can start again.

SET @step = IF(
    EXISTS (SELECT 1 FROM information_schema.columns
            WHERE table_schema = DATABASE() AND table_name = 'orders' AND column_name = 'reward_forfeited'),
    'DO 0',
    'ALTER TABLE orders
        ADD COLUMN reward_forfeited BOOLEAN NOT NULL DEFAULT FALSE');
PREPARE step FROM @step;
EXECUTE step;

SET @step = IF(
    EXISTS (SELECT 1 FROM information_schema.columns
            WHERE table_schema = DATABASE() AND table_name = 'refunds' AND column_name = 'failed_attempts'),
    'DO 0',
    'ALTER TABLE refunds
        ADD COLUMN failed_attempts TEXT COMMENT ''JSON: attempts that the provider ended for good'',
        ADD COLUMN extra_payouts BIGINT NOT NULL DEFAULT 0,
        ADD COLUMN needs_review BOOLEAN NOT NULL DEFAULT FALSE,
        ADD KEY by_review (needs_review, created_at)');
PREPARE step FROM @step;
EXECUTE step;

SET @step = IF(
    EXISTS (SELECT 1 FROM information_schema.columns
            WHERE table_schema = DATABASE() AND table_name = 'refund_movements' AND column_name = 'attempt'),
    'DO 0',
    'ALTER TABLE refund_movements
        ADD COLUMN attempt BIGINT COMMENT ''NULL if paid by other means'',
        ADD KEY by_refund (refund_id)');
PREPARE step FROM @step;
EXECUTE step;

SET @step = IF(
    EXISTS (SELECT 1 FROM information_schema.columns
            WHERE table_schema = DATABASE() AND table_name = 'webhooks' AND column_name = 'version'),
    'DO 0',
    'ALTER TABLE webhooks
        ADD COLUMN version BIGINT NOT NULL DEFAULT 0');
PREPARE step FROM @step;
EXECUTE step;

-- A shipped order whose money has all gone back earns nothing when it completes.
UPDATE orders JOIN receipts ON receipts.id = orders.receipt_id
SET orders.reward_forfeited = TRUE
WHERE orders.status = 2 AND receipts.committed = receipts.amount AND orders.payable > orders.shipping;

-- The movements of earlier attempts cancel out, so they can all stand under the present one.
UPDATE refund_movements JOIN refunds ON refunds.id = refund_movements.refund_id
SET refund_movements.attempt = refunds.attempt
WHERE refund_movements.attempt IS NULL AND NOT refund_movements.is_offline;

-- A failure with an id from the provider was the end of a refund, and not the refusal of a request.
UPDATE refunds SET failed_attempts = JSON_ARRAY(attempt)
WHERE failed_attempts IS NULL AND provider_id IS NOT NULL AND (status = 2 OR offline_reference IS NOT NULL);

-- Erasure now takes the parcel's details too.
UPDATE orders SET carrier = NULL, tracking_number = NULL, tracking_key = NULL WHERE address IS NULL;

-- A webhook that takes every event of a kind takes the new one too.
UPDATE webhooks SET events = JSON_ARRAY_APPEND(events, '$', 'order.amount_refunded')
WHERE NOT JSON_CONTAINS(events, '"order.amount_refunded"') AND JSON_CONTAINS(events, JSON_ARRAY(
    'order.placed', 'order.paid', 'order.shipped', 'order.completed', 'order.closed', 'order.address_changed',
    'order.shipment_changed', 'order.lines_refunded'));

UPDATE webhooks SET events = JSON_ARRAY_APPEND(events, '$', 'refund.overpayment_changed')
WHERE NOT JSON_CONTAINS(events, '"refund.overpayment_changed"') AND JSON_CONTAINS(events, JSON_ARRAY(
    'refund.created', 'refund.succeeded', 'refund.failed', 'refund.retried'));
