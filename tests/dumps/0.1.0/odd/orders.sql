CREATE TABLE `_sqlx_migrations` (
  `version` bigint NOT NULL,
  `description` text COLLATE utf8mb4_unicode_ci NOT NULL,
  `installed_on` timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP,
  `success` tinyint(1) NOT NULL,
  `checksum` blob NOT NULL,
  `execution_time` bigint NOT NULL,
  PRIMARY KEY (`version`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_unicode_ci;
INSERT INTO `_sqlx_migrations` VALUES (1,'orders','2027-01-02 22:41:57',1,0x85BB443479937F5C33E1BAF515AB525EE2E55E6CF3321A3D48F854C937B22587C9E3F5222A00FBB8F609F99C6C0168FE,187764623);
CREATE TABLE `foreign_receipts` (
  `channel` varchar(32) COLLATE utf8mb4_0900_bin NOT NULL,
  `transaction_id` varchar(255) COLLATE utf8mb4_0900_bin NOT NULL,
  `amount` bigint NOT NULL,
  `currency` char(3) COLLATE utf8mb4_0900_bin NOT NULL,
  `received_at` datetime(3) NOT NULL,
  PRIMARY KEY (`channel`,`transaction_id`),
  KEY `by_time` (`received_at`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
CREATE TABLE `idempotency_keys` (
  `caller` varchar(255) COLLATE utf8mb4_0900_bin NOT NULL,
  `idempotency_key` varchar(255) COLLATE utf8mb4_0900_bin NOT NULL,
  `fingerprint` binary(32) NOT NULL,
  `resource` varchar(255) COLLATE utf8mb4_0900_bin NOT NULL,
  `created_at` datetime(3) NOT NULL,
  PRIMARY KEY (`caller`,`idempotency_key`),
  KEY `by_creation` (`created_at`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
INSERT INTO `idempotency_keys` VALUES ('ann','0cf84b790635ad1e2e494824756668e2',0x9087C72713303E302D64E358DB3BC0B4B4AE7505C290F2EBD05B29BAAD3B60ED,'pay_06HDCTYCPXTHK24QXA6EVXZ2GC','2027-01-02 12:41:58.708000');
INSERT INTO `idempotency_keys` VALUES ('ann','a7be8e0477c9768b817bbcb7f3172e2f',0x6BBE39BFE21C763D1AAB2F70EFA5A6A8EB3390B19B79FD20DA23DF295787112E,'pay_06HDCTYCA1S21DRX0D350AZ84R','2027-01-02 12:41:58.606000');
INSERT INTO `idempotency_keys` VALUES ('ann','key-4',0xADCBAAB352A39C04A83F31BE0566FB2A3E493F6BE2E4B31AD30C06A68F5937C6,'pay_06HDCTYBXDSF19A9PX7CYAQDBC','2027-01-02 12:41:58.503000');
INSERT INTO `idempotency_keys` VALUES ('ann','key-9',0xADE2141B887E826DCC840EEF586E7EC980FBA3FE2EBFB0F91A9208751BD1578A,'ret_06HDCTYD0SVF5E5EQ187105T0M','2027-01-02 12:41:58.790000');
INSERT INTO `idempotency_keys` VALUES ('bob','0444547661224c85ab2004db628bcee9',0x0000000000000000000000000000000000000000000000000000000000000000,'pay_06HDCTYD6SSGZ3YBGRDKSJGYH8','2027-01-02 12:41:58.834000');
INSERT INTO `idempotency_keys` VALUES ('boss','key-5',0x8EFE7FF18A1158209843A66FF9272605D5B7B599512489BE3A5C4345EE44DFEB,'ref_06HDCTYC1NVDVFCEMM318Q6JM0','2027-01-02 12:41:58.541000');
INSERT INTO `idempotency_keys` VALUES ('boss','key-7',0xDA4C84A8FD603A7E0399199592DE68B9D4EE67D76F5D6A02AAFBA8EACDFC0C1D,'ref_06HDCTYCG9V2ZAT7VMB5AZBYN8','2027-01-02 12:41:58.657000');
CREATE TABLE `last_audit` (
  `id` tinyint NOT NULL,
  `violations` bigint NOT NULL,
  `finished_at` datetime(3) NOT NULL,
  `claimed_at` datetime(3) NOT NULL COMMENT 'when a gateway last began one by itself',
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
INSERT INTO `last_audit` VALUES (1,0,'2027-01-02 12:41:59.022000','2027-01-02 12:41:57.997000');
CREATE TABLE `order_history` (
  `order_sn` varchar(30) COLLATE utf8mb4_0900_bin NOT NULL,
  `version` bigint NOT NULL,
  `member_id` varchar(255) COLLATE utf8mb4_0900_bin NOT NULL,
  `event` varchar(32) COLLATE utf8mb4_0900_bin NOT NULL,
  `from_status` tinyint DEFAULT NULL,
  `to_status` tinyint NOT NULL,
  `actor` varchar(300) COLLATE utf8mb4_0900_bin NOT NULL,
  `at` datetime(3) NOT NULL,
  PRIMARY KEY (`order_sn`,`version`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
INSERT INTO `order_history` VALUES ('ord_06HDCTYBMNVY3EHMFHCSKR1XP4',0,'ann','place',NULL,0,'member:ann','2027-01-02 12:41:58.455000');
INSERT INTO `order_history` VALUES ('ord_06HDCTYBS5SZFFQR7F7XHVMYT0',0,'ann','place',NULL,0,'member:ann','2027-01-02 12:41:58.485000');
INSERT INTO `order_history` VALUES ('ord_06HDCTYBS5SZFFQR7F7XHVMYT0',1,'ann','pay',0,1,'channel:sandbox','2027-01-02 12:41:58.518000');
INSERT INTO `order_history` VALUES ('ord_06HDCTYBS5SZFFQR7F7XHVMYT0',2,'ann','refund_lines',1,1,'staff:boss','2027-01-02 12:41:58.541000');
INSERT INTO `order_history` VALUES ('ord_06HDCTYC5XTR1AP4T96G1P2GS8',0,'ann','place',NULL,0,'member:ann','2027-01-02 12:41:58.588000');
INSERT INTO `order_history` VALUES ('ord_06HDCTYC5XTR1AP4T96G1P2GS8',1,'ann','pay',0,1,'channel:sandbox','2027-01-02 12:41:58.617000');
INSERT INTO `order_history` VALUES ('ord_06HDCTYC5XTR1AP4T96G1P2GS8',2,'ann','ship',1,2,'staff:boss','2027-01-02 12:41:58.629000');
INSERT INTO `order_history` VALUES ('ord_06HDCTYCK9VKD5ZVKRYS3QJA0G',0,'ann','place',NULL,0,'member:ann','2027-01-02 12:41:58.692000');
INSERT INTO `order_history` VALUES ('ord_06HDCTYCK9VKD5ZVKRYS3QJA0G',1,'ann','pay',0,1,'channel:sandbox','2027-01-02 12:41:58.720000');
INSERT INTO `order_history` VALUES ('ord_06HDCTYCK9VKD5ZVKRYS3QJA0G',2,'ann','ship',1,2,'staff:boss','2027-01-02 12:41:58.735000');
INSERT INTO `order_history` VALUES ('ord_06HDCTYCK9VKD5ZVKRYS3QJA0G',3,'ann','confirm_receipt',2,3,'member:ann','2027-01-02 12:41:58.763000');
INSERT INTO `order_history` VALUES ('ord_06HDCTYD2NR679E89HDRXTBZ70',0,'bob','place',NULL,0,'member:bob','2027-01-02 12:41:58.823000');
INSERT INTO `order_history` VALUES ('ord_06HDCTYD2NR679E89HDRXTBZ70',1,'bob','pay',0,1,'channel:sandbox','2027-01-02 12:41:58.848000');
INSERT INTO `order_history` VALUES ('ord_06HDCTYD2NR679E89HDRXTBZ70',2,'bob','ship',1,2,'staff:boss','2027-01-02 12:41:58.865000');
INSERT INTO `order_history` VALUES ('ord_06HDCTYD2NR679E89HDRXTBZ70',3,'bob','confirm_receipt',2,3,'member:bob','2027-01-02 12:41:58.884000');
CREATE TABLE `order_lines` (
  `order_sn` varchar(30) COLLATE utf8mb4_0900_bin NOT NULL,
  `position` smallint NOT NULL,
  `member_id` varchar(255) COLLATE utf8mb4_0900_bin NOT NULL,
  `sku` varchar(128) COLLATE utf8mb4_0900_bin NOT NULL,
  `name` varchar(500) COLLATE utf8mb4_0900_bin NOT NULL,
  `quantity` bigint NOT NULL,
  `unit_price` bigint NOT NULL,
  `discount` bigint NOT NULL,
  `payable` bigint NOT NULL,
  PRIMARY KEY (`order_sn`,`position`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
INSERT INTO `order_lines` VALUES ('ord_06HDCTYBMNVY3EHMFHCSKR1XP4',0,'ann','mug','The mug',1,1000,120,880);
INSERT INTO `order_lines` VALUES ('ord_06HDCTYBS5SZFFQR7F7XHVMYT0',0,'ann','Pen-a','The Pen-a',2,600,0,1200);
INSERT INTO `order_lines` VALUES ('ord_06HDCTYC5XTR1AP4T96G1P2GS8',0,'ann','mug','The mug',1,1000,0,1000);
INSERT INTO `order_lines` VALUES ('ord_06HDCTYCK9VKD5ZVKRYS3QJA0G',0,'ann','mug','The mug',2,1000,0,2000);
INSERT INTO `order_lines` VALUES ('ord_06HDCTYD2NR679E89HDRXTBZ70',0,'bob','mug','The mug',1,1000,0,1000);
CREATE TABLE `order_notes` (
  `id` varchar(30) COLLATE utf8mb4_0900_bin NOT NULL,
  `order_sn` varchar(30) COLLATE utf8mb4_0900_bin NOT NULL,
  `member_id` varchar(255) COLLATE utf8mb4_0900_bin NOT NULL,
  `text` varchar(500) COLLATE utf8mb4_0900_bin NOT NULL,
  `actor` varchar(300) COLLATE utf8mb4_0900_bin NOT NULL,
  `created_at` datetime(3) NOT NULL,
  PRIMARY KEY (`id`),
  KEY `by_order` (`order_sn`,`created_at`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
CREATE TABLE `orders` (
  `sn` varchar(30) COLLATE utf8mb4_0900_bin NOT NULL,
  `member_id` varchar(255) COLLATE utf8mb4_0900_bin NOT NULL,
  `status` tinyint NOT NULL,
  `version` bigint NOT NULL,
  `currency` char(3) COLLATE utf8mb4_0900_bin NOT NULL,
  `subtotal` bigint NOT NULL,
  `coupon_discount` bigint NOT NULL,
  `points_discount` bigint NOT NULL,
  `shipping` bigint NOT NULL,
  `payable` bigint NOT NULL,
  `coupon` varchar(64) COLLATE utf8mb4_0900_bin DEFAULT NULL,
  `points_spent` bigint NOT NULL,
  `address` text COLLATE utf8mb4_0900_bin COMMENT 'JSON; NULL once erased',
  `phone_key` varchar(32) COLLATE utf8mb4_0900_bin DEFAULT NULL,
  `note` varchar(500) COLLATE utf8mb4_0900_bin DEFAULT NULL,
  `refunded_lines` mediumtext COLLATE utf8mb4_0900_bin NOT NULL COMMENT 'JSON: running totals by SKU',
  `pay_by` datetime(3) NOT NULL,
  `due_at` datetime(3) DEFAULT NULL COMMENT 'when the sweep next looks at this order',
  `asked_at` datetime(3) DEFAULT NULL COMMENT 'when its timeout began to wait for the channels',
  `paid_at` datetime(3) DEFAULT NULL,
  `payment_channel` varchar(32) COLLATE utf8mb4_0900_bin DEFAULT NULL,
  `receipt_id` varchar(30) COLLATE utf8mb4_0900_bin DEFAULT NULL COMMENT 'the receipt that paid it',
  `carrier` varchar(500) COLLATE utf8mb4_0900_bin DEFAULT NULL,
  `tracking_number` varchar(500) COLLATE utf8mb4_0900_bin DEFAULT NULL,
  `completed_at` datetime(3) DEFAULT NULL,
  `close_reason` varchar(32) COLLATE utf8mb4_0900_bin DEFAULT NULL,
  `created_at` datetime(3) NOT NULL,
  `updated_at` datetime(3) NOT NULL,
  PRIMARY KEY (`sn`),
  KEY `by_member` (`member_id`,`created_at`),
  KEY `by_status` (`status`,`created_at`),
  KEY `by_creation` (`created_at`),
  KEY `by_update` (`updated_at`),
  KEY `by_deadline` (`due_at`),
  KEY `by_payment` (`status`,`paid_at`),
  KEY `by_phone` (`phone_key`,`created_at`),
  KEY `by_tracking` (`tracking_number`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
INSERT INTO `orders` VALUES ('ord_06HDCTYBMNVY3EHMFHCSKR1XP4','ann',0,0,'CNY',1000,100,20,900,1780,'ＶＩＰ',10,'{\"name\":\"​\",\"phone\":\"138 0000 0000\",\"line1\":\"人民路 1 号\",\"city\":\"上海\",\"country\":\"ZZ\"}','13800000000','a\0b','{}','2036-12-30 12:41:58.455000','2036-12-30 12:41:58.455000',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'2027-01-02 12:41:58.455000','2027-01-02 12:41:58.455000');
INSERT INTO `orders` VALUES ('ord_06HDCTYBS5SZFFQR7F7XHVMYT0','ann',1,2,'CNY',1200,0,0,300,1500,NULL,0,'{\"name\":\"张三\",\"phone\":\"020 7946 0000\",\"line1\":\"人民路 1 号\",\"city\":\"上海\",\"country\":\"UK\"}','02079460000',NULL,'{\"Pen-a\":{\"refunded\":1,\"restocked\":1}}','2036-12-30 12:41:58.485000',NULL,NULL,'2027-01-02 12:41:58.518000','sandbox','rec_06HDCTYBZDSQ9E66AV4FFGJEPM',NULL,NULL,NULL,NULL,'2027-01-02 12:41:58.485000','2027-01-02 12:41:58.541000');
INSERT INTO `orders` VALUES ('ord_06HDCTYC5XTR1AP4T96G1P2GS8','ann',2,2,'CNY',1000,0,0,800,1800,NULL,0,'{\"name\":\"张三\",\"phone\":\"１３９ ００００ ０００１\",\"line1\":\"人民路 1 号\",\"city\":\"上海\",\"region\":\"Nowhere\",\"country\":\"CN\"}','',NULL,'{}','2036-12-30 12:41:58.588000','2036-12-30 12:41:58.629000',NULL,'2027-01-02 12:41:58.617000','sandbox','rec_06HDCTYCBHRG56NH56ASCCXS18','SF','ＳＦ２００',NULL,NULL,'2027-01-02 12:41:58.588000','2027-01-02 12:41:58.629000');
INSERT INTO `orders` VALUES ('ord_06HDCTYCK9VKD5ZVKRYS3QJA0G','ann',3,3,'CNY',2000,0,0,800,2800,NULL,0,'{\"name\":\"张三\",\"phone\":\"+86 137 0000 0002\",\"line1\":\"人民路 1 号\",\"city\":\"上海\",\"country\":\"CN\"}','8613700000002',NULL,'{}','2036-12-30 12:41:58.692000',NULL,NULL,'2027-01-02 12:41:58.720000','sandbox','rec_06HDCTYCRHV1S0NHX4N3T9ZVM8','SF','SF100','2027-01-02 12:41:58.763000',NULL,'2027-01-02 12:41:58.692000','2027-01-02 12:41:58.763000');
INSERT INTO `orders` VALUES ('ord_06HDCTYD2NR679E89HDRXTBZ70','bob',3,3,'CNY',1000,0,0,800,1800,NULL,0,NULL,NULL,NULL,'{}','2036-12-30 12:41:58.823000',NULL,NULL,'2027-01-02 12:41:58.848000','sandbox','rec_06HDCTYD8HSKS5T6VEJDH3DMA8','SF','SF300','2027-01-02 12:41:58.884000',NULL,'2027-01-02 12:41:58.823000','2027-01-02 12:41:59.027000');
CREATE TABLE `outbox` (
  `id` bigint NOT NULL AUTO_INCREMENT,
  `order_sn` varchar(30) COLLATE utf8mb4_0900_bin NOT NULL,
  `member_id` varchar(255) COLLATE utf8mb4_0900_bin NOT NULL,
  `event_type` varchar(64) COLLATE utf8mb4_0900_bin NOT NULL,
  `body` mediumtext COLLATE utf8mb4_0900_bin NOT NULL,
  `created_at` datetime(3) NOT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB AUTO_INCREMENT=25 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
CREATE TABLE `parked_messages` (
  `id` char(32) COLLATE utf8mb4_0900_bin NOT NULL,
  `queue` varchar(255) COLLATE utf8mb4_0900_bin NOT NULL,
  `reason` varchar(500) COLLATE utf8mb4_0900_bin NOT NULL,
  `body` longblob NOT NULL,
  `created_at` datetime(3) NOT NULL,
  PRIMARY KEY (`id`),
  KEY `by_creation` (`created_at`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
CREATE TABLE `pauses` (
  `work` varchar(32) COLLATE utf8mb4_0900_bin NOT NULL,
  PRIMARY KEY (`work`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
CREATE TABLE `payments` (
  `id` varchar(30) COLLATE utf8mb4_0900_bin NOT NULL,
  `order_sn` varchar(30) COLLATE utf8mb4_0900_bin NOT NULL,
  `member_id` varchar(255) COLLATE utf8mb4_0900_bin NOT NULL,
  `status` tinyint NOT NULL,
  `version` bigint NOT NULL,
  `channel` varchar(32) COLLATE utf8mb4_0900_bin NOT NULL,
  `amount` bigint NOT NULL,
  `currency` char(3) COLLATE utf8mb4_0900_bin NOT NULL,
  `options` text COLLATE utf8mb4_0900_bin NOT NULL COMMENT 'JSON: what the channel needs from the payer',
  `checkout` text COLLATE utf8mb4_0900_bin COMMENT 'JSON: how to pay, without secrets',
  `provider_id` varchar(255) COLLATE utf8mb4_0900_bin DEFAULT NULL,
  `transaction_id` varchar(255) COLLATE utf8mb4_0900_bin DEFAULT NULL,
  `expires_at` datetime(3) NOT NULL,
  `opening_until` datetime(3) DEFAULT NULL COMMENT 'while a request is creating it at the channel',
  `poll_at` datetime(3) DEFAULT NULL COMMENT 'NULL once the channel can take no more money for it',
  `polls` bigint NOT NULL DEFAULT '0',
  `checked_at` datetime(3) DEFAULT NULL COMMENT 'when the channel last said that it was unpaid',
  `created_at` datetime(3) NOT NULL,
  PRIMARY KEY (`id`),
  KEY `by_order` (`order_sn`,`created_at`),
  KEY `by_poll` (`channel`,`poll_at`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
INSERT INTO `payments` VALUES ('pay_06HDCTYBXDSF19A9PX7CYAQDBC','ord_06HDCTYBS5SZFFQR7F7XHVMYT0','ann',1,1,'sandbox',1500,'CNY','{\"scene\":null,\"return_url\":null,\"openid\":null}','{\"kind\":\"sdk\",\"payment_id\":\"pay_06HDCTYBXDSF19A9PX7CYAQDBC\"}',NULL,'txn_14761bfb7613851f59b37a9d','2036-12-30 12:41:58.485000',NULL,NULL,0,NULL,'2027-01-02 12:41:58.503000');
INSERT INTO `payments` VALUES ('pay_06HDCTYCA1S21DRX0D350AZ84R','ord_06HDCTYC5XTR1AP4T96G1P2GS8','ann',1,1,'sandbox',1800,'CNY','{\"scene\":null,\"return_url\":null,\"openid\":null}','{\"kind\":\"sdk\",\"payment_id\":\"pay_06HDCTYCA1S21DRX0D350AZ84R\"}',NULL,'txn_f15ca60028a7c4c1253e0982','2036-12-30 12:41:58.588000',NULL,NULL,0,NULL,'2027-01-02 12:41:58.606000');
INSERT INTO `payments` VALUES ('pay_06HDCTYCPXTHK24QXA6EVXZ2GC','ord_06HDCTYCK9VKD5ZVKRYS3QJA0G','ann',1,1,'sandbox',2800,'CNY','{\"scene\":null,\"return_url\":null,\"openid\":null}','{\"kind\":\"sdk\",\"payment_id\":\"pay_06HDCTYCPXTHK24QXA6EVXZ2GC\"}',NULL,'txn_a24d2edfaf76748f564f617c','2036-12-30 12:41:58.692000',NULL,NULL,0,NULL,'2027-01-02 12:41:58.708000');
INSERT INTO `payments` VALUES ('pay_06HDCTYD6SSGZ3YBGRDKSJGYH8','ord_06HDCTYD2NR679E89HDRXTBZ70','bob',1,1,'sandbox',1800,'CNY','{}',NULL,NULL,'txn_6a235d52cafc0a06b5f75a59','2036-12-30 12:41:58.823000',NULL,NULL,0,NULL,'2027-01-02 12:41:58.834000');
CREATE TABLE `placements` (
  `order_sn` varchar(30) COLLATE utf8mb4_0900_bin NOT NULL,
  `member_id` varchar(255) COLLATE utf8mb4_0900_bin NOT NULL,
  `idempotency_key` varchar(255) COLLATE utf8mb4_0900_bin NOT NULL,
  `fingerprint` binary(32) NOT NULL,
  `status` tinyint NOT NULL,
  `version` bigint NOT NULL,
  `created_at` datetime(3) NOT NULL,
  PRIMARY KEY (`order_sn`),
  UNIQUE KEY `by_key` (`member_id`,`idempotency_key`),
  KEY `by_status` (`status`,`created_at`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
INSERT INTO `placements` VALUES ('ord_06HDCTYBMNVY3EHMFHCSKR1XP4','ann','key-2',0xD30B6AA03921C6C2E3C7BC432E772F931C4CF4FA94844772AD3348F0FFC79519,1,1,'2027-01-02 12:41:58.435000');
INSERT INTO `placements` VALUES ('ord_06HDCTYBS5SZFFQR7F7XHVMYT0','ann','key-3',0x170111E6BBE29AD3BC67529F80E77B001E455FD5960F04379E6E816A8AB0486B,1,1,'2027-01-02 12:41:58.470000');
INSERT INTO `placements` VALUES ('ord_06HDCTYC5XTR1AP4T96G1P2GS8','ann','key-6',0xE92F2949857165A8DB296EA59E640027FECEB6F8416A8CA142D4C08F58E5AC01,1,1,'2027-01-02 12:41:58.571000');
INSERT INTO `placements` VALUES ('ord_06HDCTYCK9VKD5ZVKRYS3QJA0G','ann','key-8',0xD13C754D868D4C7EF26FE50FC8D8CD29E627BEBC4F790DE200BABAEC8AA36114,1,1,'2027-01-02 12:41:58.681000');
INSERT INTO `placements` VALUES ('ord_06HDCTYD2NR679E89HDRXTBZ70','bob','e7ed9eaf43ab953bb4021c7317e8941d',0x0000000000000000000000000000000000000000000000000000000000000000,1,1,'2027-01-02 12:41:58.803000');
CREATE TABLE `receipts` (
  `id` varchar(30) COLLATE utf8mb4_0900_bin NOT NULL,
  `payment_id` varchar(30) COLLATE utf8mb4_0900_bin NOT NULL,
  `order_sn` varchar(30) COLLATE utf8mb4_0900_bin NOT NULL,
  `member_id` varchar(255) COLLATE utf8mb4_0900_bin NOT NULL,
  `channel` varchar(32) COLLATE utf8mb4_0900_bin NOT NULL,
  `transaction_id` varchar(255) COLLATE utf8mb4_0900_bin NOT NULL,
  `amount` bigint NOT NULL,
  `currency` char(3) COLLATE utf8mb4_0900_bin NOT NULL,
  `committed` bigint NOT NULL COMMENT 'the sum of its refunds',
  `received_at` datetime(3) NOT NULL COMMENT 'by the clock of the provider, if it says',
  PRIMARY KEY (`id`),
  UNIQUE KEY `by_transaction` (`transaction_id`,`channel`),
  KEY `by_order` (`order_sn`),
  KEY `by_time` (`received_at`),
  CONSTRAINT `refunds_within_receipt` CHECK ((`committed` between 0 and `amount`))
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
INSERT INTO `receipts` VALUES ('rec_06HDCTYBZDSQ9E66AV4FFGJEPM','pay_06HDCTYBXDSF19A9PX7CYAQDBC','ord_06HDCTYBS5SZFFQR7F7XHVMYT0','ann','sandbox','txn_14761bfb7613851f59b37a9d',1500,'CNY',600,'2027-01-02 12:41:58.518000');
INSERT INTO `receipts` VALUES ('rec_06HDCTYCBHRG56NH56ASCCXS18','pay_06HDCTYCA1S21DRX0D350AZ84R','ord_06HDCTYC5XTR1AP4T96G1P2GS8','ann','sandbox','txn_f15ca60028a7c4c1253e0982',1800,'CNY',1800,'2027-01-02 12:41:58.617000');
INSERT INTO `receipts` VALUES ('rec_06HDCTYCRHV1S0NHX4N3T9ZVM8','pay_06HDCTYCPXTHK24QXA6EVXZ2GC','ord_06HDCTYCK9VKD5ZVKRYS3QJA0G','ann','sandbox','txn_a24d2edfaf76748f564f617c',2800,'CNY',0,'2027-01-02 12:41:58.720000');
INSERT INTO `receipts` VALUES ('rec_06HDCTYD8HSKS5T6VEJDH3DMA8','pay_06HDCTYD6SSGZ3YBGRDKSJGYH8','ord_06HDCTYD2NR679E89HDRXTBZ70','bob','sandbox','txn_6a235d52cafc0a06b5f75a59',1800,'CNY',0,'2027-01-02 12:41:58.848000');
CREATE TABLE `refund_movements` (
  `id` varchar(30) COLLATE utf8mb4_0900_bin NOT NULL,
  `refund_id` varchar(30) COLLATE utf8mb4_0900_bin NOT NULL,
  `member_id` varchar(255) COLLATE utf8mb4_0900_bin NOT NULL,
  `is_reversal` tinyint(1) NOT NULL,
  `is_offline` tinyint(1) NOT NULL,
  `provider_id` varchar(255) COLLATE utf8mb4_0900_bin DEFAULT NULL,
  `moved_at` datetime(3) NOT NULL,
  PRIMARY KEY (`id`),
  KEY `by_time` (`moved_at`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
INSERT INTO `refund_movements` VALUES ('rmv_06HDCTYCY5TSDA6A2WKPAQ84RM','ref_06HDCTYCG9V2ZAT7VMB5AZBYN8','ann',0,0,NULL,'2027-01-02 12:41:58.765000');
INSERT INTO `refund_movements` VALUES ('rmv_06HDCTYCZ1S19DAGQCX0VSTCAW','ref_06HDCTYC1NVDVFCEMM318Q6JM0','ann',0,0,NULL,'2027-01-02 12:41:58.771000');
CREATE TABLE `refunds` (
  `id` varchar(30) COLLATE utf8mb4_0900_bin NOT NULL,
  `order_sn` varchar(30) COLLATE utf8mb4_0900_bin NOT NULL,
  `member_id` varchar(255) COLLATE utf8mb4_0900_bin NOT NULL,
  `status` tinyint NOT NULL,
  `version` bigint NOT NULL,
  `receipt_id` varchar(30) COLLATE utf8mb4_0900_bin DEFAULT NULL COMMENT 'NULL if the order cost nothing',
  `payment_id` varchar(30) COLLATE utf8mb4_0900_bin DEFAULT NULL,
  `channel` varchar(32) COLLATE utf8mb4_0900_bin DEFAULT NULL,
  `amount` bigint NOT NULL,
  `currency` char(3) COLLATE utf8mb4_0900_bin NOT NULL,
  `reason` varchar(32) COLLATE utf8mb4_0900_bin NOT NULL,
  `units` mediumtext COLLATE utf8mb4_0900_bin NOT NULL COMMENT 'JSON: the lines refunded',
  `restock` tinyint(1) NOT NULL,
  `attempt` bigint NOT NULL DEFAULT '0' COMMENT 'how often an operator retried it',
  `tries` bigint NOT NULL DEFAULT '0' COMMENT 'calls to the channel in this attempt',
  `due_at` datetime(3) DEFAULT NULL,
  `sent_at` datetime(3) DEFAULT NULL COMMENT 'when it was last sent to the channel',
  `provider_id` varchar(255) COLLATE utf8mb4_0900_bin DEFAULT NULL,
  `failure` varchar(500) COLLATE utf8mb4_0900_bin DEFAULT NULL,
  `offline_reference` varchar(500) COLLATE utf8mb4_0900_bin DEFAULT NULL,
  `actor` varchar(300) COLLATE utf8mb4_0900_bin NOT NULL,
  `created_at` datetime(3) NOT NULL,
  `refunded_at` datetime(3) DEFAULT NULL,
  PRIMARY KEY (`id`),
  KEY `by_order` (`order_sn`,`created_at`),
  KEY `by_status` (`status`,`created_at`),
  KEY `by_creation` (`created_at`),
  KEY `by_due` (`channel`,`due_at`),
  KEY `by_sending` (`channel`,`sent_at`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
INSERT INTO `refunds` VALUES ('ref_06HDCTYC1NVDVFCEMM318Q6JM0','ord_06HDCTYBS5SZFFQR7F7XHVMYT0','ann',1,1,'rec_06HDCTYBZDSQ9E66AV4FFGJEPM','pay_06HDCTYBXDSF19A9PX7CYAQDBC','sandbox',600,'CNY','requested','[{\"sku\":\"Pen-a\",\"quantity\":1}]',1,0,1,NULL,'2027-01-02 12:41:58.765000',NULL,NULL,NULL,'staff:boss','2027-01-02 12:41:58.541000','2027-01-02 12:41:58.771000');
INSERT INTO `refunds` VALUES ('ref_06HDCTYCG9V2ZAT7VMB5AZBYN8','ord_06HDCTYC5XTR1AP4T96G1P2GS8','ann',1,1,'rec_06HDCTYCBHRG56NH56ASCCXS18','pay_06HDCTYCA1S21DRX0D350AZ84R','sandbox',1800,'CNY','requested','[]',0,0,1,NULL,'2027-01-02 12:41:58.762000',NULL,NULL,NULL,'staff:boss','2027-01-02 12:41:58.657000','2027-01-02 12:41:58.765000');
CREATE TABLE `returns` (
  `id` varchar(30) COLLATE utf8mb4_0900_bin NOT NULL,
  `order_sn` varchar(30) COLLATE utf8mb4_0900_bin NOT NULL,
  `member_id` varchar(255) COLLATE utf8mb4_0900_bin NOT NULL,
  `status` tinyint NOT NULL,
  `version` bigint NOT NULL,
  `units` mediumtext COLLATE utf8mb4_0900_bin NOT NULL COMMENT 'JSON: the lines returned',
  `reason` varchar(500) COLLATE utf8mb4_0900_bin DEFAULT NULL,
  `refund_amount` bigint NOT NULL,
  `refund_id` varchar(30) COLLATE utf8mb4_0900_bin DEFAULT NULL,
  `carrier` varchar(500) COLLATE utf8mb4_0900_bin DEFAULT NULL,
  `tracking_number` varchar(500) COLLATE utf8mb4_0900_bin DEFAULT NULL,
  `created_at` datetime(3) NOT NULL,
  PRIMARY KEY (`id`),
  KEY `by_order` (`order_sn`,`created_at`),
  KEY `by_member` (`member_id`,`created_at`),
  KEY `by_status` (`status`,`created_at`),
  KEY `by_creation` (`created_at`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
INSERT INTO `returns` VALUES ('ret_06HDCTYD0SVF5E5EQ187105T0M','ord_06HDCTYCK9VKD5ZVKRYS3QJA0G','ann',0,0,'[{\"sku\":\"mug\",\"quantity\":1}]','有裂纹',1000,NULL,NULL,NULL,'2027-01-02 12:41:58.790000');
CREATE TABLE `staff_actions` (
  `id` bigint NOT NULL AUTO_INCREMENT,
  `actor` varchar(300) COLLATE utf8mb4_0900_bin NOT NULL,
  `action` varchar(64) COLLATE utf8mb4_0900_bin NOT NULL,
  `subject` varchar(255) COLLATE utf8mb4_0900_bin NOT NULL,
  `at` datetime(3) NOT NULL,
  PRIMARY KEY (`id`),
  KEY `by_time` (`at`)
) ENGINE=InnoDB AUTO_INCREMENT=3 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
INSERT INTO `staff_actions` VALUES (1,'staff:boss','erase_member','bob','2027-01-02 12:41:59.027000');
INSERT INTO `staff_actions` VALUES (2,'staff:boss','create_webhook','whk_06HDCTYE1HSR936QCE65M439W8','2027-01-02 12:41:59.050000');
CREATE TABLE `unsettled` (
  `id` bigint NOT NULL AUTO_INCREMENT,
  `order_sn` varchar(30) COLLATE utf8mb4_0900_bin NOT NULL,
  `member_id` varchar(255) COLLATE utf8mb4_0900_bin NOT NULL,
  `created_at` datetime(3) NOT NULL,
  `queued_at` datetime(3) NOT NULL COMMENT 'its place in line, which a failure moves back',
  PRIMARY KEY (`id`),
  KEY `by_order` (`order_sn`),
  KEY `by_turn` (`queued_at`)
) ENGINE=InnoDB AUTO_INCREMENT=11 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
CREATE TABLE `webhook_deliveries` (
  `id` varchar(30) COLLATE utf8mb4_0900_bin NOT NULL,
  `webhook_id` varchar(30) COLLATE utf8mb4_0900_bin NOT NULL,
  `event_id` char(36) COLLATE utf8mb4_0900_bin NOT NULL,
  `event_type` varchar(64) COLLATE utf8mb4_0900_bin NOT NULL,
  `order_sn` varchar(30) COLLATE utf8mb4_0900_bin NOT NULL,
  `member_id` varchar(255) COLLATE utf8mb4_0900_bin NOT NULL,
  `body` mediumtext COLLATE utf8mb4_0900_bin NOT NULL,
  `status` tinyint NOT NULL,
  `attempts` bigint NOT NULL DEFAULT '0',
  `due_at` datetime(3) DEFAULT NULL,
  `retry_until` datetime(3) NOT NULL,
  `last_outcome` varchar(500) COLLATE utf8mb4_0900_bin DEFAULT NULL,
  `last_at` datetime(3) DEFAULT NULL,
  `created_at` datetime(3) NOT NULL,
  PRIMARY KEY (`id`),
  UNIQUE KEY `by_event` (`webhook_id`,`event_id`),
  KEY `by_due` (`webhook_id`,`due_at`),
  KEY `by_webhook` (`webhook_id`,`created_at`),
  KEY `by_status` (`status`,`created_at`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
CREATE TABLE `webhooks` (
  `id` varchar(30) COLLATE utf8mb4_0900_bin NOT NULL,
  `url` varchar(500) COLLATE utf8mb4_0900_bin NOT NULL,
  `events` text COLLATE utf8mb4_0900_bin NOT NULL COMMENT 'JSON: event types',
  `secret` varchar(64) COLLATE utf8mb4_0900_bin NOT NULL,
  `previous_secret` varchar(64) COLLATE utf8mb4_0900_bin DEFAULT NULL,
  `rotated_at` datetime(3) DEFAULT NULL,
  `created_at` datetime(3) NOT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
INSERT INTO `webhooks` VALUES ('whk_06HDCTYE1HSR936QCE65M439W8','http://127.0.0.1:9/orders','[\"order.placed\",\"order.paid\",\"order.shipped\",\"order.completed\",\"order.closed\",\"order.address_changed\",\"order.shipment_changed\",\"order.lines_refunded\",\"payment.succeeded\",\"payment.failed\",\"payment.closed\",\"refund.created\",\"refund.succeeded\",\"refund.failed\",\"refund.retried\",\"return.requested\",\"return.approved\",\"return.rejected\",\"return.withdrawn\",\"return.shipment_changed\",\"return.received\"]','whsec_IXnUnyPlETjIY5BFviY9B5uA1ujj/vGbZYqShhqX3+k=',NULL,NULL,'2027-01-02 12:41:59.050000');
