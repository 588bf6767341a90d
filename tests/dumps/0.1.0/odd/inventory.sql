CREATE TABLE `_sqlx_migrations` (
  `version` bigint NOT NULL,
  `description` text COLLATE utf8mb4_unicode_ci NOT NULL,
  `installed_on` timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP,
  `success` tinyint(1) NOT NULL,
  `checksum` blob NOT NULL,
  `execution_time` bigint NOT NULL,
  PRIMARY KEY (`version`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_unicode_ci;
INSERT INTO `_sqlx_migrations` VALUES (1,'inventory','2027-01-02 22:41:57',1,0x56FC48F63C2BB8A10CD55D16E4F0CFDD01ECE1AD9B2B5E440A043FB576351411E9FDB02D90F3423896B4999302A59DBF,104140206);
CREATE TABLE `coupons` (
  `code` varchar(64) COLLATE utf8mb4_0900_bin NOT NULL,
  `enabled` tinyint(1) NOT NULL DEFAULT '1',
  `amount_off` bigint DEFAULT NULL,
  `percent_off` bigint DEFAULT NULL,
  `max_discount` bigint DEFAULT NULL,
  `min_subtotal` bigint DEFAULT NULL,
  `total_limit` bigint DEFAULT NULL,
  `per_member_limit` bigint DEFAULT NULL,
  `skus` mediumtext COLLATE utf8mb4_0900_bin NOT NULL COMMENT 'JSON: a list, or null for all',
  `starts_at` datetime(3) DEFAULT NULL,
  `ends_at` datetime(3) DEFAULT NULL,
  `used` bigint NOT NULL DEFAULT '0',
  `created_at` datetime(3) NOT NULL,
  PRIMARY KEY (`code`),
  KEY `by_creation` (`created_at`),
  CONSTRAINT `use_is_not_negative` CHECK ((`used` >= 0))
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
INSERT INTO `coupons` VALUES ('VIP',1,200,NULL,NULL,NULL,NULL,NULL,'null',NULL,NULL,0,'2027-01-02 12:41:58.363000');
INSERT INTO `coupons` VALUES ('ＶＩＰ',1,100,NULL,NULL,NULL,NULL,NULL,'null',NULL,NULL,1,'2027-01-02 12:41:58.352000');
INSERT INTO `coupons` VALUES ('ＷＩＤＥ',1,300,NULL,NULL,NULL,NULL,NULL,'null',NULL,NULL,0,'2027-01-02 12:41:58.373000');
CREATE TABLE `idempotency_keys` (
  `caller` varchar(255) COLLATE utf8mb4_0900_bin NOT NULL,
  `idempotency_key` varchar(255) COLLATE utf8mb4_0900_bin NOT NULL,
  `fingerprint` binary(32) NOT NULL,
  `resource` varchar(255) COLLATE utf8mb4_0900_bin NOT NULL,
  `created_at` datetime(3) NOT NULL,
  PRIMARY KEY (`caller`,`idempotency_key`),
  KEY `by_creation` (`created_at`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
INSERT INTO `idempotency_keys` VALUES ('boss','0e8b26a5151ac03600dc190b6d9b283b',0x4B293D8558498290E3C5166D8B454AFF6FD6917480E8FDDFA637BF9FC6B9FB33,'Pen-a','2027-01-02 12:41:58.318000');
INSERT INTO `idempotency_keys` VALUES ('boss','7ef2435c79dfdaaaeeb8f30ae2a51c8e',0x1F81EA48130DE817A5BC29D645DAA51CA8D85C541FF1DE2D0AF9D5112AACE4A1,'mug','2027-01-02 12:41:58.294000');
INSERT INTO `idempotency_keys` VALUES ('boss','key-0',0xE33EC0C639A4FF2422DE592DEBFDA3400044AE495EB452063EEB6F877AE82E71,'ann','2027-01-02 12:41:58.381000');
INSERT INTO `idempotency_keys` VALUES ('boss','key-1',0x08F554342186529E70C18FB6793566E3D0B9C64594510C295E205A1CFA5B138C,'mug','2027-01-02 12:41:58.427000');
CREATE TABLE `point_balances` (
  `member_id` varchar(255) COLLATE utf8mb4_0900_bin NOT NULL,
  `balance` bigint NOT NULL,
  PRIMARY KEY (`member_id`),
  CONSTRAINT `balance_is_not_negative` CHECK ((`balance` >= 0))
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
INSERT INTO `point_balances` VALUES ('ann',100);
INSERT INTO `point_balances` VALUES ('bob',5);
CREATE TABLE `point_entries` (
  `id` bigint NOT NULL AUTO_INCREMENT,
  `member_id` varchar(255) COLLATE utf8mb4_0900_bin NOT NULL,
  `kind` varchar(32) COLLATE utf8mb4_0900_bin NOT NULL,
  `delta` bigint NOT NULL,
  `waived` bigint NOT NULL COMMENT 'what was due beyond delta, had the balance allowed it',
  `order_sn` varchar(30) COLLATE utf8mb4_0900_bin DEFAULT NULL,
  `reason` varchar(500) COLLATE utf8mb4_0900_bin DEFAULT NULL,
  `actor` varchar(300) COLLATE utf8mb4_0900_bin DEFAULT NULL,
  `created_at` datetime(3) NOT NULL,
  PRIMARY KEY (`id`),
  KEY `by_member` (`member_id`,`created_at`),
  KEY `by_order` (`order_sn`)
) ENGINE=InnoDB AUTO_INCREMENT=5 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
INSERT INTO `point_entries` VALUES (1,'ann','adjusted',100,0,NULL,'welcome','staff:boss','2027-01-02 12:41:58.381000');
INSERT INTO `point_entries` VALUES (2,'ann','spent',-10,0,'ord_06HDCTYBMNVY3EHMFHCSKR1XP4',NULL,NULL,'2027-01-02 12:41:58.442000');
INSERT INTO `point_entries` VALUES (3,'ann','rewarded',10,0,'ord_06HDCTYCK9VKD5ZVKRYS3QJA0G',NULL,NULL,'2027-01-02 12:41:58.779000');
INSERT INTO `point_entries` VALUES (4,'bob','rewarded',5,0,'ord_06HDCTYD2NR679E89HDRXTBZ70',NULL,NULL,'2027-01-02 12:41:58.895000');
CREATE TABLE `reservation_lines` (
  `sku` varchar(128) COLLATE utf8mb4_0900_bin NOT NULL,
  `member_id` varchar(255) COLLATE utf8mb4_0900_bin NOT NULL,
  `order_sn` varchar(30) COLLATE utf8mb4_0900_bin NOT NULL,
  `quantity` bigint NOT NULL,
  `sale` datetime(3) DEFAULT NULL COMMENT 'the start of the sale that set its price',
  PRIMARY KEY (`sku`,`member_id`,`order_sn`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
INSERT INTO `reservation_lines` VALUES ('Pen-a','ann','ord_06HDCTYBS5SZFFQR7F7XHVMYT0',2,'2027-01-01 00:00:00');
INSERT INTO `reservation_lines` VALUES ('mug','ann','ord_06HDCTYBMNVY3EHMFHCSKR1XP4',1,NULL);
INSERT INTO `reservation_lines` VALUES ('mug','ann','ord_06HDCTYC5XTR1AP4T96G1P2GS8',1,NULL);
INSERT INTO `reservation_lines` VALUES ('mug','ann','ord_06HDCTYCK9VKD5ZVKRYS3QJA0G',2,NULL);
INSERT INTO `reservation_lines` VALUES ('mug','bob','ord_06HDCTYD2NR679E89HDRXTBZ70',1,NULL);
CREATE TABLE `reservations` (
  `order_sn` varchar(30) COLLATE utf8mb4_0900_bin NOT NULL,
  `member_id` varchar(255) COLLATE utf8mb4_0900_bin NOT NULL,
  `status` tinyint NOT NULL,
  `version` bigint NOT NULL,
  `quote` mediumtext COLLATE utf8mb4_0900_bin COMMENT 'JSON',
  `coupon` varchar(64) COLLATE utf8mb4_0900_bin DEFAULT NULL,
  `refunded_lines` mediumtext COLLATE utf8mb4_0900_bin NOT NULL COMMENT 'JSON: running totals by SKU',
  `marked_at` datetime(3) DEFAULT NULL COMMENT 'set on markers only',
  `coupon_user` varchar(255) COLLATE utf8mb4_0900_bin GENERATED ALWAYS AS (if((`coupon` is null),NULL,`member_id`)) STORED /*!80023 INVISIBLE */ COMMENT 'keeps rows without a coupon in order, at one place in the index',
  PRIMARY KEY (`order_sn`),
  KEY `by_coupon` (`coupon`,`coupon_user`),
  KEY `by_mark` (`marked_at`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
INSERT INTO `reservations` (`order_sn`, `member_id`, `status`, `version`, `quote`, `coupon`, `refunded_lines`, `marked_at`) VALUES ('ord_06HDCTYBMNVY3EHMFHCSKR1XP4','ann',0,0,'{\"lines\":[{\"sku\":\"mug\",\"name\":\"The mug\",\"quantity\":1,\"unit_price\":1000,\"discount\":120,\"payable\":880,\"points\":10,\"reward_points\":5,\"sale\":null}],\"amounts\":{\"subtotal\":1000,\"coupon_discount\":100,\"points_discount\":20,\"shipping\":900,\"payable\":1780},\"points_spent\":10,\"pay_within_seconds\":null}','ＶＩＰ','{}',NULL);
INSERT INTO `reservations` (`order_sn`, `member_id`, `status`, `version`, `quote`, `coupon`, `refunded_lines`, `marked_at`) VALUES ('ord_06HDCTYBS5SZFFQR7F7XHVMYT0','ann',1,1,'{\"lines\":[{\"sku\":\"Pen-a\",\"name\":\"The Pen-a\",\"quantity\":2,\"unit_price\":600,\"discount\":0,\"payable\":1200,\"points\":0,\"reward_points\":0,\"sale\":\"2027-01-01T00:00:00.000Z\"}],\"amounts\":{\"subtotal\":1200,\"coupon_discount\":0,\"points_discount\":0,\"shipping\":300,\"payable\":1500},\"points_spent\":0,\"pay_within_seconds\":null}',NULL,'{\"Pen-a\":{\"refunded\":1,\"restocked\":1}}',NULL);
INSERT INTO `reservations` (`order_sn`, `member_id`, `status`, `version`, `quote`, `coupon`, `refunded_lines`, `marked_at`) VALUES ('ord_06HDCTYC5XTR1AP4T96G1P2GS8','ann',2,1,'{\"lines\":[{\"sku\":\"mug\",\"name\":\"The mug\",\"quantity\":1,\"unit_price\":1000,\"discount\":0,\"payable\":1000,\"points\":0,\"reward_points\":5,\"sale\":null}],\"amounts\":{\"subtotal\":1000,\"coupon_discount\":0,\"points_discount\":0,\"shipping\":800,\"payable\":1800},\"points_spent\":0,\"pay_within_seconds\":null}',NULL,'{}',NULL);
INSERT INTO `reservations` (`order_sn`, `member_id`, `status`, `version`, `quote`, `coupon`, `refunded_lines`, `marked_at`) VALUES ('ord_06HDCTYCK9VKD5ZVKRYS3QJA0G','ann',3,2,'{\"lines\":[{\"sku\":\"mug\",\"name\":\"The mug\",\"quantity\":2,\"unit_price\":1000,\"discount\":0,\"payable\":2000,\"points\":0,\"reward_points\":5,\"sale\":null}],\"amounts\":{\"subtotal\":2000,\"coupon_discount\":0,\"points_discount\":0,\"shipping\":800,\"payable\":2800},\"points_spent\":0,\"pay_within_seconds\":null}',NULL,'{}',NULL);
INSERT INTO `reservations` (`order_sn`, `member_id`, `status`, `version`, `quote`, `coupon`, `refunded_lines`, `marked_at`) VALUES ('ord_06HDCTYD2NR679E89HDRXTBZ70','bob',3,2,'{\"lines\":[{\"sku\":\"mug\",\"name\":\"The mug\",\"quantity\":1,\"unit_price\":1000,\"discount\":0,\"payable\":1000,\"points\":0,\"reward_points\":5,\"sale\":null}],\"amounts\":{\"subtotal\":1000,\"coupon_discount\":0,\"points_discount\":0,\"shipping\":800,\"payable\":1800},\"points_spent\":0,\"pay_within_seconds\":null}',NULL,'{}',NULL);
CREATE TABLE `shipping_table` (
  `id` tinyint NOT NULL,
  `rates` mediumtext COLLATE utf8mb4_0900_bin NOT NULL COMMENT 'JSON',
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
INSERT INTO `shipping_table` VALUES (1,'[{\"country\":\"CN\",\"region\":null,\"deliverable\":null,\"fee\":800,\"free_from\":null},{\"country\":\"CN\",\"region\":\"Xinjiang\",\"deliverable\":null,\"fee\":2000,\"free_from\":null},{\"country\":\"CN\",\"region\":\"新疆\",\"deliverable\":null,\"fee\":2100,\"free_from\":null},{\"country\":\"CN\",\"region\":\"Sansha\",\"deliverable\":null,\"fee\":3000,\"free_from\":null},{\"country\":\"UK\",\"region\":null,\"deliverable\":null,\"fee\":300,\"free_from\":null},{\"country\":\"ZZ\",\"region\":null,\"deliverable\":null,\"fee\":900,\"free_from\":null},{\"country\":null,\"region\":null,\"deliverable\":null,\"fee\":2500,\"free_from\":null}]');
CREATE TABLE `skus` (
  `sku` varchar(128) COLLATE utf8mb4_0900_bin NOT NULL,
  `name` varchar(500) COLLATE utf8mb4_0900_bin NOT NULL,
  `price` bigint NOT NULL,
  `on_sale` tinyint(1) NOT NULL DEFAULT '1',
  `reward_points` bigint NOT NULL DEFAULT '0',
  `pay_within_seconds` bigint DEFAULT NULL,
  `limit_per_member` bigint DEFAULT NULL,
  `available` bigint NOT NULL DEFAULT '0',
  `reserved` bigint NOT NULL DEFAULT '0',
  `sold` bigint NOT NULL DEFAULT '0',
  `unshipped` bigint NOT NULL DEFAULT '0' COMMENT 'the part of sold that is still on the shelf',
  `shortfall` bigint NOT NULL DEFAULT '0' COMMENT 'units that orders hold and a stocktake did not find',
  `sale_price` bigint DEFAULT NULL,
  `sale_starts_at` datetime(3) DEFAULT NULL,
  `sale_ends_at` datetime(3) DEFAULT NULL,
  `sale_quantity` bigint DEFAULT NULL,
  `sale_limit_per_member` bigint DEFAULT NULL,
  `sale_taken` bigint NOT NULL DEFAULT '0',
  `created_at` datetime(3) NOT NULL,
  PRIMARY KEY (`sku`),
  KEY `by_creation` (`created_at`),
  CONSTRAINT `stock_is_not_negative` CHECK (((`available` >= 0) and (`reserved` >= 0) and (`sold` >= 0)))
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
INSERT INTO `skus` VALUES ('Pen-a','The Pen-a',1000,1,0,NULL,NULL,49,0,1,1,0,600,'2027-01-01 00:00:00','2099-01-01 00:00:00',2,NULL,2,'2027-01-02 12:41:58.308000');
INSERT INTO `skus` VALUES ('mug','The mug',1000,1,5,NULL,NULL,46,1,4,0,0,NULL,NULL,NULL,NULL,NULL,0,'2027-01-02 12:41:58.278000');
CREATE TABLE `staff_actions` (
  `id` bigint NOT NULL AUTO_INCREMENT,
  `actor` varchar(300) COLLATE utf8mb4_0900_bin NOT NULL,
  `action` varchar(64) COLLATE utf8mb4_0900_bin NOT NULL,
  `subject` varchar(255) COLLATE utf8mb4_0900_bin NOT NULL,
  `at` datetime(3) NOT NULL,
  PRIMARY KEY (`id`),
  KEY `by_time` (`at`)
) ENGINE=InnoDB AUTO_INCREMENT=8 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
INSERT INTO `staff_actions` VALUES (1,'staff:boss','put_sku','mug','2027-01-02 12:41:58.278000');
INSERT INTO `staff_actions` VALUES (2,'staff:boss','put_sku','Pen-a','2027-01-02 12:41:58.308000');
INSERT INTO `staff_actions` VALUES (3,'staff:boss','put_sale','Pen-a','2027-01-02 12:41:58.330000');
INSERT INTO `staff_actions` VALUES (4,'staff:boss','put_shipping_rates','','2027-01-02 12:41:58.343000');
INSERT INTO `staff_actions` VALUES (5,'staff:boss','create_coupon','ＶＩＰ','2027-01-02 12:41:58.352000');
INSERT INTO `staff_actions` VALUES (6,'staff:boss','create_coupon','VIP','2027-01-02 12:41:58.363000');
INSERT INTO `staff_actions` VALUES (7,'staff:boss','create_coupon','ＷＩＤＥ','2027-01-02 12:41:58.373000');
CREATE TABLE `stock_adjustments` (
  `id` bigint NOT NULL AUTO_INCREMENT,
  `sku` varchar(128) COLLATE utf8mb4_0900_bin NOT NULL,
  `delta` bigint NOT NULL,
  `reason` varchar(500) COLLATE utf8mb4_0900_bin DEFAULT NULL,
  `actor` varchar(300) COLLATE utf8mb4_0900_bin NOT NULL,
  `created_at` datetime(3) NOT NULL,
  PRIMARY KEY (`id`),
  KEY `by_sku` (`sku`,`created_at`)
) ENGINE=InnoDB AUTO_INCREMENT=4 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
INSERT INTO `stock_adjustments` VALUES (1,'mug',50,NULL,'staff:boss','2027-01-02 12:41:58.294000');
INSERT INTO `stock_adjustments` VALUES (2,'Pen-a',50,NULL,'staff:boss','2027-01-02 12:41:58.318000');
INSERT INTO `stock_adjustments` VALUES (3,'mug',1,NULL,'staff:boss','2027-01-02 12:41:58.427000');
