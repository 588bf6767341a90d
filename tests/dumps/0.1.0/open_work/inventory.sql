CREATE TABLE `_sqlx_migrations` (
  `version` bigint NOT NULL,
  `description` text COLLATE utf8mb4_unicode_ci NOT NULL,
  `installed_on` timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP,
  `success` tinyint(1) NOT NULL,
  `checksum` blob NOT NULL,
  `execution_time` bigint NOT NULL,
  PRIMARY KEY (`version`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_unicode_ci;
INSERT INTO `_sqlx_migrations` VALUES (1,'inventory','2027-01-02 14:54:07',1,0x56FC48F63C2BB8A10CD55D16E4F0CFDD01ECE1AD9B2B5E440A043FB576351411E9FDB02D90F3423896B4999302A59DBF,45390035);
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
INSERT INTO `coupons` VALUES ('FREE',1,NULL,100,NULL,NULL,NULL,NULL,'[\"tea\"]',NULL,NULL,1,'2027-01-02 14:54:08.305000');
INSERT INTO `coupons` VALUES ('SAVE',1,100,NULL,NULL,NULL,20,3,'null',NULL,NULL,4,'2027-01-02 14:54:08.299000');
CREATE TABLE `idempotency_keys` (
  `caller` varchar(255) COLLATE utf8mb4_0900_bin NOT NULL,
  `idempotency_key` varchar(255) COLLATE utf8mb4_0900_bin NOT NULL,
  `fingerprint` binary(32) NOT NULL,
  `resource` varchar(255) COLLATE utf8mb4_0900_bin NOT NULL,
  `created_at` datetime(3) NOT NULL,
  PRIMARY KEY (`caller`,`idempotency_key`),
  KEY `by_creation` (`created_at`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
INSERT INTO `idempotency_keys` VALUES ('boss','points-ann',0x2512ED8EE74348A8B8884673CEAAB0D9315F5403E5EE70CB96210761F8C20A2B,'ann','2027-01-02 14:54:08.311000');
INSERT INTO `idempotency_keys` VALUES ('boss','stock-cake',0x5096A69BD5B81B2523EFD3B11BF6BC61A1BEB3B21AD832CB485894596D921B4E,'cake','2027-01-02 14:54:08.254000');
INSERT INTO `idempotency_keys` VALUES ('boss','stock-mug',0xF64E652B07130FF5983FF209C1AD06BC0372FDCC3F0CE2D4D0F7CF29A83921C8,'mug','2027-01-02 14:54:08.163000');
INSERT INTO `idempotency_keys` VALUES ('boss','stock-pen',0x6C2A365E5A5380D23F9F6228B51F78DF89ECD5807BF84FDD176EEF018A97231F,'pen','2027-01-02 14:54:08.237000');
INSERT INTO `idempotency_keys` VALUES ('boss','stock-tea',0x5AED5B3D6DB83C00AA88545C7ED3283D48A4C995F98B9D3C7193818CAE490289,'tea','2027-01-02 14:54:08.225000');
INSERT INTO `idempotency_keys` VALUES ('boss','stocktake',0x3517603F3B1063A4A21FAD29038AC6E16A0FB943739AE27A6810CEC13FCF0AAE,'[-2,0]','2027-01-02 14:54:08.262000');
CREATE TABLE `point_balances` (
  `member_id` varchar(255) COLLATE utf8mb4_0900_bin NOT NULL,
  `balance` bigint NOT NULL,
  PRIMARY KEY (`member_id`),
  CONSTRAINT `balance_is_not_negative` CHECK ((`balance` >= 0))
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
INSERT INTO `point_balances` VALUES ('ann',920);
INSERT INTO `point_balances` VALUES ('eve',10);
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
) ENGINE=InnoDB AUTO_INCREMENT=12 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
INSERT INTO `point_entries` VALUES (1,'ann','adjusted',1000,0,NULL,'Welcome','staff:boss','2027-01-02 14:54:08.311000');
INSERT INTO `point_entries` VALUES (2,'ann','spent',-50,0,'ord_06HDDS6BR1VG32QMK29QJSRN74',NULL,NULL,'2027-01-02 14:54:08.323000');
INSERT INTO `point_entries` VALUES (3,'ann','spent',-30,0,'ord_06HDDS6C45R3KDB75ZB7GRR4TR',NULL,NULL,'2027-01-02 14:54:08.419000');
INSERT INTO `point_entries` VALUES (4,'ann','given_back',30,0,'ord_06HDDS6C45R3KDB75ZB7GRR4TR',NULL,NULL,'2027-01-02 14:54:08.465000');
INSERT INTO `point_entries` VALUES (5,'ann','spent',-40,0,'ord_06HDDS6D1HR3X8VBQJZKVBDYNR',NULL,NULL,'2027-01-02 14:54:08.654000');
INSERT INTO `point_entries` VALUES (6,'ann','rewarded',40,0,'ord_06HDDS6D1HR3X8VBQJZKVBDYNR',NULL,NULL,'2027-01-02 14:54:08.709000');
INSERT INTO `point_entries` VALUES (7,'ann','given_back',10,0,'ord_06HDDS6D1HR3X8VBQJZKVBDYNR',NULL,NULL,'2027-01-02 14:54:10.772000');
INSERT INTO `point_entries` VALUES (8,'ann','reward_taken_back',-10,0,'ord_06HDDS6D1HR3X8VBQJZKVBDYNR',NULL,NULL,'2027-01-02 14:54:10.772000');
INSERT INTO `point_entries` VALUES (9,'eve','rewarded',10,0,'ord_06HDDS6NDXVYZD9RQFDX33R5EW',NULL,NULL,'2027-01-02 14:54:10.850000');
INSERT INTO `point_entries` VALUES (10,'ann','spent',-20,0,'ord_06HDDS6NS5VYN3XN3F0FVVJBJW',NULL,NULL,'2027-01-02 14:54:10.891000');
INSERT INTO `point_entries` VALUES (11,'ann','spent',-10,0,'ord_06HDDS80VDSC97BES25HZSX46R',NULL,NULL,'2027-01-02 14:54:21.920000');
CREATE TABLE `reservation_lines` (
  `sku` varchar(128) COLLATE utf8mb4_0900_bin NOT NULL,
  `member_id` varchar(255) COLLATE utf8mb4_0900_bin NOT NULL,
  `order_sn` varchar(30) COLLATE utf8mb4_0900_bin NOT NULL,
  `quantity` bigint NOT NULL,
  `sale` datetime(3) DEFAULT NULL COMMENT 'the start of the sale that set its price',
  PRIMARY KEY (`sku`,`member_id`,`order_sn`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
INSERT INTO `reservation_lines` VALUES ('cake','bob','ord_06HDDS6C2HSFK7M08QEC8DEHYC',1,NULL);
INSERT INTO `reservation_lines` VALUES ('mug','ann','ord_06HDDS6BR1VG32QMK29QJSRN74',2,NULL);
INSERT INTO `reservation_lines` VALUES ('mug','ann','ord_06HDDS6BYNVBZ4J2P7EJ3CGAKM',1,NULL);
INSERT INTO `reservation_lines` VALUES ('mug','ann','ord_06HDDS6CBHSKK8QB8KWAXA3JPG',3,NULL);
INSERT INTO `reservation_lines` VALUES ('mug','ann','ord_06HDDS6D1HR3X8VBQJZKVBDYNR',4,NULL);
INSERT INTO `reservation_lines` VALUES ('mug','ann','ord_06HDDS6NQNTM556ESA057G1NXC',1,NULL);
INSERT INTO `reservation_lines` VALUES ('mug','ann','ord_06HDDS6NS5VYN3XN3F0FVVJBJW',2,NULL);
INSERT INTO `reservation_lines` VALUES ('mug','ann','ord_06HDDS6NY5RDN69KM71HJ3DTDM',2,NULL);
INSERT INTO `reservation_lines` VALUES ('mug','ann','ord_06HDDS80VDSC97BES25HZSX46R',1,NULL);
INSERT INTO `reservation_lines` VALUES ('mug','bob','ord_06HDDS6CMNTPKEJ44YQM4VVANW',2,NULL);
INSERT INTO `reservation_lines` VALUES ('mug','bob','ord_06HDDS7B3HRA39A5YVZ2KH0DD4',3,NULL);
INSERT INTO `reservation_lines` VALUES ('mug','eve','ord_06HDDS6NDXVYZD9RQFDX33R5EW',1,NULL);
INSERT INTO `reservation_lines` VALUES ('pen','ann','ord_06HDDS6CBHSKK8QB8KWAXA3JPG',2,'2027-01-01 00:00:00');
INSERT INTO `reservation_lines` VALUES ('pen','bob','ord_06HDDS6BWHVGK76EH5X8B1THNM',1,'2027-01-01 00:00:00');
INSERT INTO `reservation_lines` VALUES ('tea','ann','ord_06HDDS6BR1VG32QMK29QJSRN74',1,NULL);
INSERT INTO `reservation_lines` VALUES ('tea','ann','ord_06HDDS6C45R3KDB75ZB7GRR4TR',1,NULL);
INSERT INTO `reservation_lines` VALUES ('tea','bob','ord_06HDDS6CMNTPKEJ44YQM4VVANW',2,NULL);
INSERT INTO `reservation_lines` VALUES ('tea','bob','ord_06HDDS6NBHS0NF70AMFV0HENQ4',1,NULL);
INSERT INTO `reservation_lines` VALUES ('tea','bob','ord_06HDDS6NTSR1XFRNWZA4XDB5JM',1,NULL);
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
INSERT INTO `reservations` VALUES ('ord_06HDDS6BR1VG32QMK29QJSRN74','ann',0,0,'{\"lines\":[{\"sku\":\"mug\",\"name\":\"The mug\",\"quantity\":2,\"unit_price\":1000,\"discount\":120,\"payable\":1880,\"points\":40,\"reward_points\":10,\"sale\":null},{\"sku\":\"tea\",\"name\":\"The tea\",\"quantity\":1,\"unit_price\":500,\"discount\":30,\"payable\":470,\"points\":10,\"reward_points\":0,\"sale\":null}],\"amounts\":{\"subtotal\":2500,\"coupon_discount\":100,\"points_discount\":50,\"shipping\":100,\"payable\":2450},\"points_spent\":50,\"pay_within_seconds\":315360000}','SAVE','{}',NULL);
INSERT INTO `reservations` VALUES ('ord_06HDDS6BWHVGK76EH5X8B1THNM','bob',0,0,'{\"lines\":[{\"sku\":\"pen\",\"name\":\"The pen\",\"quantity\":1,\"unit_price\":200,\"discount\":0,\"payable\":200,\"points\":0,\"reward_points\":0,\"sale\":\"2027-01-01T00:00:00.000Z\"}],\"amounts\":{\"subtotal\":200,\"coupon_discount\":0,\"points_discount\":0,\"shipping\":100,\"payable\":300},\"points_spent\":0,\"pay_within_seconds\":315360000}',NULL,'{}',NULL);
INSERT INTO `reservations` VALUES ('ord_06HDDS6BYNVBZ4J2P7EJ3CGAKM','ann',4,1,'{\"lines\":[{\"sku\":\"mug\",\"name\":\"The mug\",\"quantity\":1,\"unit_price\":1000,\"discount\":100,\"payable\":900,\"points\":0,\"reward_points\":10,\"sale\":null}],\"amounts\":{\"subtotal\":1000,\"coupon_discount\":100,\"points_discount\":0,\"shipping\":100,\"payable\":1000},\"points_spent\":0,\"pay_within_seconds\":315360000}','SAVE','{}',NULL);
INSERT INTO `reservations` VALUES ('ord_06HDDS6C2HSFK7M08QEC8DEHYC','bob',4,1,'{\"lines\":[{\"sku\":\"cake\",\"name\":\"The cake\",\"quantity\":1,\"unit_price\":800,\"discount\":0,\"payable\":800,\"points\":0,\"reward_points\":0,\"sale\":null}],\"amounts\":{\"subtotal\":800,\"coupon_discount\":0,\"points_discount\":0,\"shipping\":100,\"payable\":900},\"points_spent\":0,\"pay_within_seconds\":1}',NULL,'{}',NULL);
INSERT INTO `reservations` VALUES ('ord_06HDDS6C45R3KDB75ZB7GRR4TR','ann',4,2,'{\"lines\":[{\"sku\":\"tea\",\"name\":\"The tea\",\"quantity\":1,\"unit_price\":500,\"discount\":30,\"payable\":470,\"points\":30,\"reward_points\":0,\"sale\":null}],\"amounts\":{\"subtotal\":500,\"coupon_discount\":0,\"points_discount\":30,\"shipping\":100,\"payable\":570},\"points_spent\":30,\"pay_within_seconds\":315360000}',NULL,'{}',NULL);
INSERT INTO `reservations` VALUES ('ord_06HDDS6CBHSKK8QB8KWAXA3JPG','ann',1,1,'{\"lines\":[{\"sku\":\"mug\",\"name\":\"The mug\",\"quantity\":3,\"unit_price\":1000,\"discount\":0,\"payable\":3000,\"points\":0,\"reward_points\":10,\"sale\":null},{\"sku\":\"pen\",\"name\":\"The pen\",\"quantity\":2,\"unit_price\":200,\"discount\":0,\"payable\":400,\"points\":0,\"reward_points\":0,\"sale\":\"2027-01-01T00:00:00.000Z\"}],\"amounts\":{\"subtotal\":3400,\"coupon_discount\":0,\"points_discount\":0,\"shipping\":100,\"payable\":3500},\"points_spent\":0,\"pay_within_seconds\":315360000}',NULL,'{\"pen\":{\"refunded\":1,\"restocked\":1}}',NULL);
INSERT INTO `reservations` VALUES ('ord_06HDDS6CMNTPKEJ44YQM4VVANW','bob',2,2,'{\"lines\":[{\"sku\":\"mug\",\"name\":\"The mug\",\"quantity\":2,\"unit_price\":1000,\"discount\":67,\"payable\":1933,\"points\":0,\"reward_points\":10,\"sale\":null},{\"sku\":\"tea\",\"name\":\"The tea\",\"quantity\":2,\"unit_price\":500,\"discount\":33,\"payable\":967,\"points\":0,\"reward_points\":0,\"sale\":null}],\"amounts\":{\"subtotal\":3000,\"coupon_discount\":100,\"points_discount\":0,\"shipping\":100,\"payable\":3000},\"points_spent\":0,\"pay_within_seconds\":315360000}','SAVE','{\"tea\":{\"refunded\":1,\"restocked\":0}}',NULL);
INSERT INTO `reservations` VALUES ('ord_06HDDS6D1HR3X8VBQJZKVBDYNR','ann',3,3,'{\"lines\":[{\"sku\":\"mug\",\"name\":\"The mug\",\"quantity\":4,\"unit_price\":1000,\"discount\":40,\"payable\":3960,\"points\":40,\"reward_points\":10,\"sale\":null}],\"amounts\":{\"subtotal\":4000,\"coupon_discount\":0,\"points_discount\":40,\"shipping\":100,\"payable\":4060},\"points_spent\":40,\"pay_within_seconds\":315360000}',NULL,'{\"mug\":{\"refunded\":1,\"restocked\":1}}',NULL);
INSERT INTO `reservations` VALUES ('ord_06HDDS6NBHS0NF70AMFV0HENQ4','bob',1,1,'{\"lines\":[{\"sku\":\"tea\",\"name\":\"The tea\",\"quantity\":1,\"unit_price\":500,\"discount\":500,\"payable\":0,\"points\":0,\"reward_points\":0,\"sale\":null}],\"amounts\":{\"subtotal\":500,\"coupon_discount\":500,\"points_discount\":0,\"shipping\":0,\"payable\":0},\"points_spent\":0,\"pay_within_seconds\":315360000}','FREE','{}',NULL);
INSERT INTO `reservations` VALUES ('ord_06HDDS6NDXVYZD9RQFDX33R5EW','eve',3,2,'{\"lines\":[{\"sku\":\"mug\",\"name\":\"The mug\",\"quantity\":1,\"unit_price\":1000,\"discount\":0,\"payable\":1000,\"points\":0,\"reward_points\":10,\"sale\":null}],\"amounts\":{\"subtotal\":1000,\"coupon_discount\":0,\"points_discount\":0,\"shipping\":100,\"payable\":1100},\"points_spent\":0,\"pay_within_seconds\":315360000}',NULL,'{}',NULL);
INSERT INTO `reservations` VALUES ('ord_06HDDS6NQNTM556ESA057G1NXC','ann',0,0,'{\"lines\":[{\"sku\":\"mug\",\"name\":\"The mug\",\"quantity\":1,\"unit_price\":1000,\"discount\":0,\"payable\":1000,\"points\":0,\"reward_points\":10,\"sale\":null}],\"amounts\":{\"subtotal\":1000,\"coupon_discount\":0,\"points_discount\":0,\"shipping\":100,\"payable\":1100},\"points_spent\":0,\"pay_within_seconds\":315360000}',NULL,'{}',NULL);
INSERT INTO `reservations` VALUES ('ord_06HDDS6NS5VYN3XN3F0FVVJBJW','ann',0,0,'{\"lines\":[{\"sku\":\"mug\",\"name\":\"The mug\",\"quantity\":2,\"unit_price\":1000,\"discount\":120,\"payable\":1880,\"points\":20,\"reward_points\":10,\"sale\":null}],\"amounts\":{\"subtotal\":2000,\"coupon_discount\":100,\"points_discount\":20,\"shipping\":100,\"payable\":1980},\"points_spent\":20,\"pay_within_seconds\":315360000}','SAVE','{}',NULL);
INSERT INTO `reservations` VALUES ('ord_06HDDS6NTSR1XFRNWZA4XDB5JM','bob',1,1,'{\"lines\":[{\"sku\":\"tea\",\"name\":\"The tea\",\"quantity\":1,\"unit_price\":500,\"discount\":0,\"payable\":500,\"points\":0,\"reward_points\":0,\"sale\":null}],\"amounts\":{\"subtotal\":500,\"coupon_discount\":0,\"points_discount\":0,\"shipping\":100,\"payable\":600},\"points_spent\":0,\"pay_within_seconds\":315360000}',NULL,'{}',NULL);
INSERT INTO `reservations` VALUES ('ord_06HDDS6NY5RDN69KM71HJ3DTDM','ann',2,1,'{\"lines\":[{\"sku\":\"mug\",\"name\":\"The mug\",\"quantity\":2,\"unit_price\":1000,\"discount\":0,\"payable\":2000,\"points\":0,\"reward_points\":10,\"sale\":null}],\"amounts\":{\"subtotal\":2000,\"coupon_discount\":0,\"points_discount\":0,\"shipping\":100,\"payable\":2100},\"points_spent\":0,\"pay_within_seconds\":315360000}',NULL,'{}',NULL);
INSERT INTO `reservations` VALUES ('ord_06HDDS6TZNVB18H3Z9XTS3J51W','bob',4,0,NULL,NULL,'{}','2027-01-02 14:54:12.307000');
INSERT INTO `reservations` VALUES ('ord_06HDDS7B3HRA39A5YVZ2KH0DD4','bob',0,0,'{\"lines\":[{\"sku\":\"mug\",\"name\":\"The mug\",\"quantity\":3,\"unit_price\":1000,\"discount\":0,\"payable\":3000,\"points\":0,\"reward_points\":10,\"sale\":null}],\"amounts\":{\"subtotal\":3000,\"coupon_discount\":0,\"points_discount\":0,\"shipping\":100,\"payable\":3100},\"points_spent\":0,\"pay_within_seconds\":315360000}',NULL,'{}',NULL);
INSERT INTO `reservations` VALUES ('ord_06HDDS80VDSC97BES25HZSX46R','ann',0,0,'{\"lines\":[{\"sku\":\"mug\",\"name\":\"The mug\",\"quantity\":1,\"unit_price\":1000,\"discount\":110,\"payable\":890,\"points\":10,\"reward_points\":10,\"sale\":null}],\"amounts\":{\"subtotal\":1000,\"coupon_discount\":100,\"points_discount\":10,\"shipping\":100,\"payable\":990},\"points_spent\":10,\"pay_within_seconds\":315360000}','SAVE','{}',NULL);
CREATE TABLE `shipping_table` (
  `id` tinyint NOT NULL,
  `rates` mediumtext COLLATE utf8mb4_0900_bin NOT NULL COMMENT 'JSON',
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
INSERT INTO `shipping_table` VALUES (1,'[{\"country\":\"CN\",\"region\":null,\"deliverable\":null,\"fee\":100,\"free_from\":null},{\"country\":\"SG\",\"region\":null,\"deliverable\":null,\"fee\":0,\"free_from\":null}]');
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
INSERT INTO `skus` VALUES ('cake','The cake',800,1,0,315360000,NULL,5,0,0,0,0,NULL,NULL,NULL,NULL,NULL,0,'2027-01-02 14:54:08.242000');
INSERT INTO `skus` VALUES ('mug','The mug',1000,1,10,315360000,NULL,80,9,11,3,0,NULL,NULL,NULL,NULL,NULL,0,'2027-01-02 14:54:08.153000');
INSERT INTO `skus` VALUES ('pen','The pen',300,1,0,315360000,NULL,36,1,1,1,0,200,'2027-01-01 00:00:00','2037-01-01 00:00:00',20,3,3,'2027-01-02 14:54:08.231000');
INSERT INTO `skus` VALUES ('tea','The tea',500,1,0,315360000,5,45,1,4,2,0,NULL,NULL,NULL,NULL,NULL,0,'2027-01-02 14:54:08.220000');
CREATE TABLE `staff_actions` (
  `id` bigint NOT NULL AUTO_INCREMENT,
  `actor` varchar(300) COLLATE utf8mb4_0900_bin NOT NULL,
  `action` varchar(64) COLLATE utf8mb4_0900_bin NOT NULL,
  `subject` varchar(255) COLLATE utf8mb4_0900_bin NOT NULL,
  `at` datetime(3) NOT NULL,
  PRIMARY KEY (`id`),
  KEY `by_time` (`at`)
) ENGINE=InnoDB AUTO_INCREMENT=10 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
INSERT INTO `staff_actions` VALUES (1,'staff:boss','put_sku','mug','2027-01-02 14:54:08.153000');
INSERT INTO `staff_actions` VALUES (2,'staff:boss','put_sku','tea','2027-01-02 14:54:08.220000');
INSERT INTO `staff_actions` VALUES (3,'staff:boss','put_sku','pen','2027-01-02 14:54:08.231000');
INSERT INTO `staff_actions` VALUES (4,'staff:boss','put_sku','cake','2027-01-02 14:54:08.242000');
INSERT INTO `staff_actions` VALUES (5,'staff:boss','put_sale','pen','2027-01-02 14:54:08.285000');
INSERT INTO `staff_actions` VALUES (6,'staff:boss','put_shipping_rates','','2027-01-02 14:54:08.293000');
INSERT INTO `staff_actions` VALUES (7,'staff:boss','create_coupon','SAVE','2027-01-02 14:54:08.299000');
INSERT INTO `staff_actions` VALUES (8,'staff:boss','create_coupon','FREE','2027-01-02 14:54:08.305000');
INSERT INTO `staff_actions` VALUES (9,'staff:boss','put_sku','cake','2027-01-02 14:54:10.984000');
CREATE TABLE `stock_adjustments` (
  `id` bigint NOT NULL AUTO_INCREMENT,
  `sku` varchar(128) COLLATE utf8mb4_0900_bin NOT NULL,
  `delta` bigint NOT NULL,
  `reason` varchar(500) COLLATE utf8mb4_0900_bin DEFAULT NULL,
  `actor` varchar(300) COLLATE utf8mb4_0900_bin NOT NULL,
  `created_at` datetime(3) NOT NULL,
  PRIMARY KEY (`id`),
  KEY `by_sku` (`sku`,`created_at`)
) ENGINE=InnoDB AUTO_INCREMENT=6 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
INSERT INTO `stock_adjustments` VALUES (1,'mug',100,'Delivery','staff:boss','2027-01-02 14:54:08.163000');
INSERT INTO `stock_adjustments` VALUES (2,'tea',50,'Delivery','staff:boss','2027-01-02 14:54:08.225000');
INSERT INTO `stock_adjustments` VALUES (3,'pen',40,'Delivery','staff:boss','2027-01-02 14:54:08.237000');
INSERT INTO `stock_adjustments` VALUES (4,'cake',5,'Delivery','staff:boss','2027-01-02 14:54:08.254000');
INSERT INTO `stock_adjustments` VALUES (5,'pen',-2,'Two are missing','staff:boss','2027-01-02 14:54:08.262000');
