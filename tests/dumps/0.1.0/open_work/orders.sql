CREATE TABLE `_sqlx_migrations` (
  `version` bigint NOT NULL,
  `description` text COLLATE utf8mb4_unicode_ci NOT NULL,
  `installed_on` timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP,
  `success` tinyint(1) NOT NULL,
  `checksum` blob NOT NULL,
  `execution_time` bigint NOT NULL,
  PRIMARY KEY (`version`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_unicode_ci;
INSERT INTO `_sqlx_migrations` VALUES (1,'orders','2027-01-02 14:54:07',1,0x85BB443479937F5C33E1BAF515AB525EE2E55E6CF3321A3D48F854C937B22587C9E3F5222A00FBB8F609F99C6C0168FE,104270898);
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
INSERT INTO `idempotency_keys` VALUES ('ann','just-completed-payment',0x772291DCECCC1FD5085FAB346FD2CF971625D22F58888BF838B39E6B4E2FEA6A,'pay_06HDDS6P01SZQ30WF2G07TDH94','2027-01-02 14:54:10.941000');
INSERT INTO `idempotency_keys` VALUES ('ann','just-paid-payment',0x80AC3930BABD0E6321F2E5272EF7488FD67382076C013A018BE352F58ACD7207,'pay_06HDDS74NXTG766GDXSQH95Y24','2027-01-02 14:54:14.701000');
INSERT INTO `idempotency_keys` VALUES ('ann','paid-payment',0xA4E51A183712796C90A7387819553DEBF05C1DC204797AD4E9059F3F1785AB63,'pay_06HDDS6CDNT4Z0G74Q42RCXP9R','2027-01-02 14:54:08.491000');
INSERT INTO `idempotency_keys` VALUES ('ann','refund-closed-payment',0x63A40170570E09685A527300AC7ACAFA61DA4119B8D22A52B5C40293AA6D618B,'pay_06HDDS6C61TZ3FXTKC0FZEEN80','2027-01-02 14:54:08.431000');
INSERT INTO `idempotency_keys` VALUES ('ann','return-approved',0xDA246F14C4B58A83B04DD7F4D618188EED879BE93003BE9B961D887C1A6C33F7,'ret_06HDDS6N55T395CE6YMJDGHFHC','2027-01-02 14:54:10.729000');
INSERT INTO `idempotency_keys` VALUES ('ann','return-received',0xDA246F14C4B58A83B04DD7F4D618188EED879BE93003BE9B961D887C1A6C33F7,'ret_06HDDS6N49T4S4JTAK726WBFS8','2027-01-02 14:54:10.721000');
INSERT INTO `idempotency_keys` VALUES ('ann','return-requested',0xDA246F14C4B58A83B04DD7F4D618188EED879BE93003BE9B961D887C1A6C33F7,'ret_06HDDS6N69T83F8PJ7EHSETG1R','2027-01-02 14:54:10.738000');
INSERT INTO `idempotency_keys` VALUES ('ann','returned-payment',0x53E356EF36A5BD42496B4A46C909442F3E86977CC58D9CEEE4070C05B10D64DC,'pay_06HDDS6D3DS476JDEENQB7J098','2027-01-02 14:54:08.665000');
INSERT INTO `idempotency_keys` VALUES ('ann','unpaid-payment',0x640D414D67982B9EDE7388FF8D0A793401D3B588DA738E28635659B2A568F06B,'pay_06HDDS6BVNSYS6PBC2ZB0F25XW','2027-01-02 14:54:08.345000');
INSERT INTO `idempotency_keys` VALUES ('bob','just-shipped-payment',0x008B88E7A959B69C3311E5BB2D11C59C88C39E8AF0A56E001E93E0B360B62066,'pay_06HDDS6NWHSW52X5QK87ZSK7D0','2027-01-02 14:54:10.915000');
INSERT INTO `idempotency_keys` VALUES ('bob','shipped-payment',0xB320C95A0BECEEED9A82EB4707DE8D6054DC3F107DDA0BADA8D26AEABF5A0BE7,'pay_06HDDS6CR5TZ11C56YEC5PGC1C','2027-01-02 14:54:08.575000');
INSERT INTO `idempotency_keys` VALUES ('boss','refund-after-shipping',0xCC20BB8B94BA3F2D980B47BFE40004F80EDC17DC444FF52951DC8EA6E8F7CF3F,'ref_06HDDS6CXSTR54VQJNC4SKH4HC','2027-01-02 14:54:08.622000');
INSERT INTO `idempotency_keys` VALUES ('boss','refund-amount',0xCD79CA6AA42AABFC5869469151F180BBA344ECD43A032C328BF6C55D13B65A91,'ref_06HDDS6CZSS0320FS4BC58T7ZM','2027-01-02 14:54:08.637000');
INSERT INTO `idempotency_keys` VALUES ('boss','refund-before-shipping',0x349D3C8D127F8625EF9F59A7E0834789A00F246DEDA4FF48000A6C9F639394AA,'ref_06HDDS6CHSSGX6EPXVNYHNSRYM','2027-01-02 14:54:08.526000');
INSERT INTO `idempotency_keys` VALUES ('boss','refund-failed',0x5D20261EEAC54B93F5611DCE9F6CCC5AA3F1C11AC22C03B88C2A39A6E7DF50AA,'ref_06HDDS76JSRZQ3FNTXHET5Q3PR','2027-01-02 14:54:15.190000');
INSERT INTO `idempotency_keys` VALUES ('boss','refund-pending',0x6F7FF203C84B46827F580169C24C8A945C1B92ED0BC00DEFB7342228604AAA00,'ref_06HDDS76GNS41FFNQH7WPXXBN0','2027-01-02 14:54:15.173000');
INSERT INTO `idempotency_keys` VALUES ('eve','erased-payment',0x0000000000000000000000000000000000000000000000000000000000000000,'pay_06HDDS6NFNRG38PAJ5YZ94HEJ0','2027-01-02 14:54:10.811000');
CREATE TABLE `last_audit` (
  `id` tinyint NOT NULL,
  `violations` bigint NOT NULL,
  `finished_at` datetime(3) NOT NULL,
  `claimed_at` datetime(3) NOT NULL COMMENT 'when a gateway last began one by itself',
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
INSERT INTO `last_audit` VALUES (1,0,'2027-01-02 14:54:14.539000','2027-01-02 14:54:07.619000');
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
INSERT INTO `order_history` VALUES ('ord_06HDDS6BR1VG32QMK29QJSRN74',0,'ann','place',NULL,0,'member:ann','2027-01-02 14:54:08.333000');
INSERT INTO `order_history` VALUES ('ord_06HDDS6BWHVGK76EH5X8B1THNM',0,'bob','place',NULL,0,'member:bob','2027-01-02 14:54:08.366000');
INSERT INTO `order_history` VALUES ('ord_06HDDS6BYNVBZ4J2P7EJ3CGAKM',0,'ann','place',NULL,0,'member:ann','2027-01-02 14:54:08.381000');
INSERT INTO `order_history` VALUES ('ord_06HDDS6BYNVBZ4J2P7EJ3CGAKM',1,'ann','cancel',0,4,'member:ann','2027-01-02 14:54:08.386000');
INSERT INTO `order_history` VALUES ('ord_06HDDS6C2HSFK7M08QEC8DEHYC',0,'bob','place',NULL,0,'member:bob','2027-01-02 14:54:08.409000');
INSERT INTO `order_history` VALUES ('ord_06HDDS6C2HSFK7M08QEC8DEHYC',1,'bob','timeout_close',0,4,'system','2027-01-02 14:54:09.633000');
INSERT INTO `order_history` VALUES ('ord_06HDDS6C45R3KDB75ZB7GRR4TR',0,'ann','place',NULL,0,'member:ann','2027-01-02 14:54:08.424000');
INSERT INTO `order_history` VALUES ('ord_06HDDS6C45R3KDB75ZB7GRR4TR',1,'ann','pay',0,1,'channel:sandbox','2027-01-02 14:54:08.439000');
INSERT INTO `order_history` VALUES ('ord_06HDDS6C45R3KDB75ZB7GRR4TR',2,'ann','refund_close',1,4,'staff:boss','2027-01-02 14:54:08.452000');
INSERT INTO `order_history` VALUES ('ord_06HDDS6CBHSKK8QB8KWAXA3JPG',0,'ann','place',NULL,0,'member:ann','2027-01-02 14:54:08.484000');
INSERT INTO `order_history` VALUES ('ord_06HDDS6CBHSKK8QB8KWAXA3JPG',1,'ann','pay',0,1,'channel:sandbox','2027-01-02 14:54:08.499000');
INSERT INTO `order_history` VALUES ('ord_06HDDS6CBHSKK8QB8KWAXA3JPG',2,'ann','change_address',1,1,'member:ann','2027-01-02 14:54:08.517000');
INSERT INTO `order_history` VALUES ('ord_06HDDS6CBHSKK8QB8KWAXA3JPG',3,'ann','refund_lines',1,1,'staff:boss','2027-01-02 14:54:08.526000');
INSERT INTO `order_history` VALUES ('ord_06HDDS6CMNTPKEJ44YQM4VVANW',0,'bob','place',NULL,0,'member:bob','2027-01-02 14:54:08.559000');
INSERT INTO `order_history` VALUES ('ord_06HDDS6CMNTPKEJ44YQM4VVANW',1,'bob','pay',0,1,'channel:sandbox','2027-01-02 14:54:08.586000');
INSERT INTO `order_history` VALUES ('ord_06HDDS6CMNTPKEJ44YQM4VVANW',2,'bob','ship',1,2,'staff:boss','2027-01-02 14:54:08.599000');
INSERT INTO `order_history` VALUES ('ord_06HDDS6CMNTPKEJ44YQM4VVANW',3,'bob','change_shipment',2,2,'staff:boss','2027-01-02 14:54:08.612000');
INSERT INTO `order_history` VALUES ('ord_06HDDS6CMNTPKEJ44YQM4VVANW',4,'bob','refund_lines',2,2,'staff:boss','2027-01-02 14:54:08.622000');
INSERT INTO `order_history` VALUES ('ord_06HDDS6D1HR3X8VBQJZKVBDYNR',0,'ann','place',NULL,0,'member:ann','2027-01-02 14:54:08.659000');
INSERT INTO `order_history` VALUES ('ord_06HDDS6D1HR3X8VBQJZKVBDYNR',1,'ann','pay',0,1,'channel:sandbox','2027-01-02 14:54:08.673000');
INSERT INTO `order_history` VALUES ('ord_06HDDS6D1HR3X8VBQJZKVBDYNR',2,'ann','ship',1,2,'staff:boss','2027-01-02 14:54:08.687000');
INSERT INTO `order_history` VALUES ('ord_06HDDS6D1HR3X8VBQJZKVBDYNR',3,'ann','confirm_receipt',2,3,'member:ann','2027-01-02 14:54:08.700000');
INSERT INTO `order_history` VALUES ('ord_06HDDS6D1HR3X8VBQJZKVBDYNR',4,'ann','refund_lines',3,3,'staff:boss','2027-01-02 14:54:10.761000');
INSERT INTO `order_history` VALUES ('ord_06HDDS6NBHS0NF70AMFV0HENQ4',0,'bob','place',NULL,0,'member:bob','2027-01-02 14:54:10.790000');
INSERT INTO `order_history` VALUES ('ord_06HDDS6NBHS0NF70AMFV0HENQ4',1,'bob','pay',0,1,'member:bob','2027-01-02 14:54:10.790000');
INSERT INTO `order_history` VALUES ('ord_06HDDS6NDXVYZD9RQFDX33R5EW',0,'eve','place',NULL,0,'member:eve','2027-01-02 14:54:10.805000');
INSERT INTO `order_history` VALUES ('ord_06HDDS6NDXVYZD9RQFDX33R5EW',1,'eve','pay',0,1,'channel:sandbox','2027-01-02 14:54:10.819000');
INSERT INTO `order_history` VALUES ('ord_06HDDS6NDXVYZD9RQFDX33R5EW',2,'eve','ship',1,2,'staff:boss','2027-01-02 14:54:10.826000');
INSERT INTO `order_history` VALUES ('ord_06HDDS6NDXVYZD9RQFDX33R5EW',3,'eve','confirm_receipt',2,3,'member:eve','2027-01-02 14:54:10.841000');
INSERT INTO `order_history` VALUES ('ord_06HDDS6NQNTM556ESA057G1NXC',0,'ann','place',NULL,0,'member:ann','2027-01-02 14:54:10.883000');
INSERT INTO `order_history` VALUES ('ord_06HDDS6NQNTM556ESA057G1NXC',1,'ann','pay',0,1,'channel:sandbox','2027-01-02 14:54:14.708000');
INSERT INTO `order_history` VALUES ('ord_06HDDS6NS5VYN3XN3F0FVVJBJW',0,'ann','place',NULL,0,'member:ann','2027-01-02 14:54:10.896000');
INSERT INTO `order_history` VALUES ('ord_06HDDS6NS5VYN3XN3F0FVVJBJW',1,'ann','cancel',0,4,'member:ann','2027-01-02 14:54:15.149000');
INSERT INTO `order_history` VALUES ('ord_06HDDS6NTSR1XFRNWZA4XDB5JM',0,'bob','place',NULL,0,'member:bob','2027-01-02 14:54:10.909000');
INSERT INTO `order_history` VALUES ('ord_06HDDS6NTSR1XFRNWZA4XDB5JM',1,'bob','pay',0,1,'channel:sandbox','2027-01-02 14:54:10.921000');
INSERT INTO `order_history` VALUES ('ord_06HDDS6NTSR1XFRNWZA4XDB5JM',2,'bob','ship',1,2,'staff:boss','2027-01-02 14:54:14.719000');
INSERT INTO `order_history` VALUES ('ord_06HDDS6NY5RDN69KM71HJ3DTDM',0,'ann','place',NULL,0,'member:ann','2027-01-02 14:54:10.935000');
INSERT INTO `order_history` VALUES ('ord_06HDDS6NY5RDN69KM71HJ3DTDM',1,'ann','pay',0,1,'channel:sandbox','2027-01-02 14:54:10.954000');
INSERT INTO `order_history` VALUES ('ord_06HDDS6NY5RDN69KM71HJ3DTDM',2,'ann','ship',1,2,'staff:boss','2027-01-02 14:54:10.961000');
INSERT INTO `order_history` VALUES ('ord_06HDDS6NY5RDN69KM71HJ3DTDM',3,'ann','confirm_receipt',2,3,'member:ann','2027-01-02 14:54:15.160000');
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
INSERT INTO `order_lines` VALUES ('ord_06HDDS6BR1VG32QMK29QJSRN74',0,'ann','mug','The mug',2,1000,120,1880);
INSERT INTO `order_lines` VALUES ('ord_06HDDS6BR1VG32QMK29QJSRN74',1,'ann','tea','The tea',1,500,30,470);
INSERT INTO `order_lines` VALUES ('ord_06HDDS6BWHVGK76EH5X8B1THNM',0,'bob','pen','The pen',1,200,0,200);
INSERT INTO `order_lines` VALUES ('ord_06HDDS6BYNVBZ4J2P7EJ3CGAKM',0,'ann','mug','The mug',1,1000,100,900);
INSERT INTO `order_lines` VALUES ('ord_06HDDS6C2HSFK7M08QEC8DEHYC',0,'bob','cake','The cake',1,800,0,800);
INSERT INTO `order_lines` VALUES ('ord_06HDDS6C45R3KDB75ZB7GRR4TR',0,'ann','tea','The tea',1,500,30,470);
INSERT INTO `order_lines` VALUES ('ord_06HDDS6CBHSKK8QB8KWAXA3JPG',0,'ann','mug','The mug',3,1000,0,3000);
INSERT INTO `order_lines` VALUES ('ord_06HDDS6CBHSKK8QB8KWAXA3JPG',1,'ann','pen','The pen',2,200,0,400);
INSERT INTO `order_lines` VALUES ('ord_06HDDS6CMNTPKEJ44YQM4VVANW',0,'bob','mug','The mug',2,1000,67,1933);
INSERT INTO `order_lines` VALUES ('ord_06HDDS6CMNTPKEJ44YQM4VVANW',1,'bob','tea','The tea',2,500,33,967);
INSERT INTO `order_lines` VALUES ('ord_06HDDS6D1HR3X8VBQJZKVBDYNR',0,'ann','mug','The mug',4,1000,40,3960);
INSERT INTO `order_lines` VALUES ('ord_06HDDS6NBHS0NF70AMFV0HENQ4',0,'bob','tea','The tea',1,500,500,0);
INSERT INTO `order_lines` VALUES ('ord_06HDDS6NDXVYZD9RQFDX33R5EW',0,'eve','mug','The mug',1,1000,0,1000);
INSERT INTO `order_lines` VALUES ('ord_06HDDS6NQNTM556ESA057G1NXC',0,'ann','mug','The mug',1,1000,0,1000);
INSERT INTO `order_lines` VALUES ('ord_06HDDS6NS5VYN3XN3F0FVVJBJW',0,'ann','mug','The mug',2,1000,120,1880);
INSERT INTO `order_lines` VALUES ('ord_06HDDS6NTSR1XFRNWZA4XDB5JM',0,'bob','tea','The tea',1,500,0,500);
INSERT INTO `order_lines` VALUES ('ord_06HDDS6NY5RDN69KM71HJ3DTDM',0,'ann','mug','The mug',2,1000,0,2000);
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
INSERT INTO `order_notes` VALUES ('not_06HDDS6CM5TBH3ZAZQWTHK7K64','ord_06HDDS6CBHSKK8QB8KWAXA3JPG','ann','Wrap it as a gift','staff:boss','2027-01-02 14:54:08.544000');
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
INSERT INTO `orders` VALUES ('ord_06HDDS6BR1VG32QMK29QJSRN74','ann',0,0,'CNY',2500,100,50,100,2450,'SAVE',50,'{\"name\":\"张三\",\"phone\":\"138 0000 0000\",\"line1\":\"人民路 1 号\",\"city\":\"上海\",\"country\":\"CN\"}','13800000000','Ring twice','{}','2036-12-30 14:54:08.333000','2036-12-30 14:54:08.333000',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'2027-01-02 14:54:08.333000','2027-01-02 14:54:08.333000');
INSERT INTO `orders` VALUES ('ord_06HDDS6BWHVGK76EH5X8B1THNM','bob',0,0,'CNY',200,0,0,100,300,NULL,0,'{\"name\":\"张三\",\"phone\":\"138 0000 0000\",\"line1\":\"人民路 1 号\",\"city\":\"上海\",\"country\":\"CN\"}','13800000000',NULL,'{}','2036-12-30 14:54:08.366000','2036-12-30 14:54:08.366000',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'2027-01-02 14:54:08.366000','2027-01-02 14:54:08.366000');
INSERT INTO `orders` VALUES ('ord_06HDDS6BYNVBZ4J2P7EJ3CGAKM','ann',4,1,'CNY',1000,100,0,100,1000,'SAVE',0,'{\"name\":\"张三\",\"phone\":\"138 0000 0000\",\"line1\":\"人民路 1 号\",\"city\":\"上海\",\"country\":\"CN\"}','13800000000',NULL,'{}','2036-12-30 14:54:08.381000',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'cancel','2027-01-02 14:54:08.381000','2027-01-02 14:54:08.386000');
INSERT INTO `orders` VALUES ('ord_06HDDS6C2HSFK7M08QEC8DEHYC','bob',4,1,'CNY',800,0,0,100,900,NULL,0,'{\"name\":\"张三\",\"phone\":\"138 0000 0000\",\"line1\":\"人民路 1 号\",\"city\":\"上海\",\"country\":\"CN\"}','13800000000',NULL,'{}','2027-01-02 14:54:09.409000',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'timeout_close','2027-01-02 14:54:08.409000','2027-01-02 14:54:09.633000');
INSERT INTO `orders` VALUES ('ord_06HDDS6C45R3KDB75ZB7GRR4TR','ann',4,2,'CNY',500,0,30,100,570,NULL,30,'{\"name\":\"张三\",\"phone\":\"138 0000 0000\",\"line1\":\"人民路 1 号\",\"city\":\"上海\",\"country\":\"CN\"}','13800000000',NULL,'{}','2036-12-30 14:54:08.424000',NULL,NULL,'2027-01-02 14:54:08.439000','sandbox','rec_06HDDS6C79T915NM6A5BJHN6CW',NULL,NULL,NULL,'refund_close','2027-01-02 14:54:08.424000','2027-01-02 14:54:08.452000');
INSERT INTO `orders` VALUES ('ord_06HDDS6CBHSKK8QB8KWAXA3JPG','ann',1,3,'CNY',3400,0,0,100,3500,NULL,0,'{\"name\":\"张三\",\"phone\":\"139 0000 0001\",\"line1\":\"南京路 2 号\",\"city\":\"上海\",\"country\":\"CN\"}','13900000001',NULL,'{\"pen\":{\"refunded\":1,\"restocked\":1}}','2036-12-30 14:54:08.484000',NULL,NULL,'2027-01-02 14:54:08.499000','sandbox','rec_06HDDS6CENTPQ7BFDGJE9K1EVG',NULL,NULL,NULL,NULL,'2027-01-02 14:54:08.484000','2027-01-02 14:54:08.526000');
INSERT INTO `orders` VALUES ('ord_06HDDS6CMNTPKEJ44YQM4VVANW','bob',2,4,'CNY',3000,100,0,100,3000,'SAVE',0,'{\"name\":\"张三\",\"phone\":\"138 0000 0000\",\"line1\":\"人民路 1 号\",\"city\":\"上海\",\"country\":\"CN\"}','13800000000',NULL,'{\"tea\":{\"refunded\":1,\"restocked\":0}}','2036-12-30 14:54:08.559000','2036-12-30 14:54:08.599000',NULL,'2027-01-02 14:54:08.586000','sandbox','rec_06HDDS6CSST9F939HG8MPQM9XR','YTO','YT200',NULL,NULL,'2027-01-02 14:54:08.559000','2027-01-02 14:54:08.622000');
INSERT INTO `orders` VALUES ('ord_06HDDS6D1HR3X8VBQJZKVBDYNR','ann',3,4,'CNY',4000,0,40,100,4060,NULL,40,'{\"name\":\"张三\",\"phone\":\"138 0000 0000\",\"line1\":\"人民路 1 号\",\"city\":\"上海\",\"country\":\"CN\"}','13800000000',NULL,'{\"mug\":{\"refunded\":1,\"restocked\":1}}','2036-12-30 14:54:08.659000',NULL,NULL,'2027-01-02 14:54:08.673000','sandbox','rec_06HDDS6D4DV4H3AZR7R06K9Y6G','SF','SF300','2027-01-02 14:54:08.700000',NULL,'2027-01-02 14:54:08.659000','2027-01-02 14:54:10.761000');
INSERT INTO `orders` VALUES ('ord_06HDDS6NBHS0NF70AMFV0HENQ4','bob',1,1,'CNY',500,500,0,0,0,'FREE',0,'{\"name\":\"张三\",\"phone\":\"6123 4567\",\"line1\":\"人民路 1 号\",\"city\":\"Singapore\",\"country\":\"SG\"}','61234567',NULL,'{}','2036-12-30 14:54:10.790000',NULL,NULL,'2027-01-02 14:54:10.790000',NULL,NULL,NULL,NULL,NULL,NULL,'2027-01-02 14:54:10.790000','2027-01-02 14:54:10.790000');
INSERT INTO `orders` VALUES ('ord_06HDDS6NDXVYZD9RQFDX33R5EW','eve',3,3,'CNY',1000,0,0,100,1100,NULL,0,NULL,NULL,NULL,'{}','2036-12-30 14:54:10.805000',NULL,NULL,'2027-01-02 14:54:10.819000','sandbox','rec_06HDDS6NGHT8F0WR143BDGQPT4','SF','SF400','2027-01-02 14:54:10.841000',NULL,'2027-01-02 14:54:10.805000','2027-01-02 14:54:10.856000');
INSERT INTO `orders` VALUES ('ord_06HDDS6NQNTM556ESA057G1NXC','ann',1,1,'CNY',1000,0,0,100,1100,NULL,0,'{\"name\":\"张三\",\"phone\":\"138 0000 0000\",\"line1\":\"人民路 1 号\",\"city\":\"上海\",\"country\":\"CN\"}','13800000000',NULL,'{}','2036-12-30 14:54:10.883000',NULL,NULL,'2027-01-02 14:54:14.708000','sandbox','rec_06HDDS74PXRSB4E2CTAQVFGJPR',NULL,NULL,NULL,NULL,'2027-01-02 14:54:10.883000','2027-01-02 14:54:14.708000');
INSERT INTO `orders` VALUES ('ord_06HDDS6NS5VYN3XN3F0FVVJBJW','ann',4,1,'CNY',2000,100,20,100,1980,'SAVE',20,'{\"name\":\"张三\",\"phone\":\"138 0000 0000\",\"line1\":\"人民路 1 号\",\"city\":\"上海\",\"country\":\"CN\"}','13800000000',NULL,'{}','2036-12-30 14:54:10.896000',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'cancel','2027-01-02 14:54:10.896000','2027-01-02 14:54:15.149000');
INSERT INTO `orders` VALUES ('ord_06HDDS6NTSR1XFRNWZA4XDB5JM','bob',2,2,'CNY',500,0,0,100,600,NULL,0,'{\"name\":\"张三\",\"phone\":\"138 0000 0000\",\"line1\":\"人民路 1 号\",\"city\":\"上海\",\"country\":\"CN\"}','13800000000',NULL,'{}','2036-12-30 14:54:10.909000','2036-12-30 14:54:14.719000',NULL,'2027-01-02 14:54:10.921000','sandbox','rec_06HDDS6NX9T1K94G1TZJTM3SMW','SF','SF600',NULL,NULL,'2027-01-02 14:54:10.909000','2027-01-02 14:54:14.719000');
INSERT INTO `orders` VALUES ('ord_06HDDS6NY5RDN69KM71HJ3DTDM','ann',3,3,'CNY',2000,0,0,100,2100,NULL,0,'{\"name\":\"张三\",\"phone\":\"138 0000 0000\",\"line1\":\"人民路 1 号\",\"city\":\"上海\",\"country\":\"CN\"}','13800000000',NULL,'{}','2036-12-30 14:54:10.935000',NULL,NULL,'2027-01-02 14:54:10.954000','sandbox','rec_06HDDS6P1DVWVCCJRNM341DRAM','SF','SF500','2027-01-02 14:54:15.160000',NULL,'2027-01-02 14:54:10.935000','2027-01-02 14:54:15.160000');
CREATE TABLE `outbox` (
  `id` bigint NOT NULL AUTO_INCREMENT,
  `order_sn` varchar(30) COLLATE utf8mb4_0900_bin NOT NULL,
  `member_id` varchar(255) COLLATE utf8mb4_0900_bin NOT NULL,
  `event_type` varchar(64) COLLATE utf8mb4_0900_bin NOT NULL,
  `body` mediumtext COLLATE utf8mb4_0900_bin NOT NULL,
  `created_at` datetime(3) NOT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB AUTO_INCREMENT=72 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
INSERT INTO `outbox` VALUES (67,'ord_06HDDS6NS5VYN3XN3F0FVVJBJW','ann','order.closed','{\"specversion\":\"1.0\",\"id\":\"01a2d6e4-e66f-76c2-96b4-6495e0903364\",\"source\":\"orderly\",\"type\":\"order.closed\",\"subject\":\"ord_06HDDS6NS5VYN3XN3F0FVVJBJW\",\"time\":\"2027-01-02T14:54:15.149Z\",\"datacontenttype\":\"application/json\",\"traceparent\":\"00-ffb8407ac0d81fcfe9cc5d6f568e2fa3-d1ef65d56b39f995-01\",\"data\":{\"order_sn\":\"ord_06HDDS6NS5VYN3XN3F0FVVJBJW\",\"member_id\":\"ann\",\"status\":\"closed\",\"version\":1,\"currency\":\"CNY\",\"payable\":1980,\"refunded_lines\":{}}}','2027-01-02 14:54:15.149000');
INSERT INTO `outbox` VALUES (68,'ord_06HDDS6NY5RDN69KM71HJ3DTDM','ann','order.completed','{\"specversion\":\"1.0\",\"id\":\"01a2d6e4-e67a-771b-b36a-3210831c0f51\",\"source\":\"orderly\",\"type\":\"order.completed\",\"subject\":\"ord_06HDDS6NY5RDN69KM71HJ3DTDM\",\"time\":\"2027-01-02T14:54:15.160Z\",\"datacontenttype\":\"application/json\",\"traceparent\":\"00-503b1490d5a6b4a242efa0e9f5f32f74-18d6e12318a93593-01\",\"data\":{\"order_sn\":\"ord_06HDDS6NY5RDN69KM71HJ3DTDM\",\"member_id\":\"ann\",\"status\":\"completed\",\"version\":3,\"currency\":\"CNY\",\"payable\":2100,\"refunded_lines\":{}}}','2027-01-02 14:54:15.160000');
INSERT INTO `outbox` VALUES (69,'ord_06HDDS6D1HR3X8VBQJZKVBDYNR','ann','refund.created','{\"specversion\":\"1.0\",\"id\":\"01a2d6e4-e68b-747d-be64-fb716e6b65bd\",\"source\":\"orderly\",\"type\":\"refund.created\",\"subject\":\"ord_06HDDS6D1HR3X8VBQJZKVBDYNR\",\"time\":\"2027-01-02T14:54:15.173Z\",\"datacontenttype\":\"application/json\",\"traceparent\":\"00-74983a3b9192296a95bd852c765dd3e8-7c7ed24ccf5a084f-01\",\"data\":{\"order_sn\":\"ord_06HDDS6D1HR3X8VBQJZKVBDYNR\",\"member_id\":\"ann\",\"status\":\"pending\",\"version\":0,\"amount\":60,\"currency\":\"CNY\",\"id\":\"ref_06HDDS76GNS41FFNQH7WPXXBN0\",\"payment_id\":\"pay_06HDDS6D3DS476JDEENQB7J098\",\"reason\":\"requested\"}}','2027-01-02 14:54:15.173000');
INSERT INTO `outbox` VALUES (70,'ord_06HDDS6CMNTPKEJ44YQM4VVANW','bob','refund.created','{\"specversion\":\"1.0\",\"id\":\"01a2d6e4-e699-72f8-970b-c6f180802253\",\"source\":\"orderly\",\"type\":\"refund.created\",\"subject\":\"ord_06HDDS6CMNTPKEJ44YQM4VVANW\",\"time\":\"2027-01-02T14:54:15.190Z\",\"datacontenttype\":\"application/json\",\"traceparent\":\"00-95c897e8f66f9c2b98a029e45c150bb8-6bf7ab2bb335baa8-01\",\"data\":{\"order_sn\":\"ord_06HDDS6CMNTPKEJ44YQM4VVANW\",\"member_id\":\"bob\",\"status\":\"pending\",\"version\":0,\"amount\":70,\"currency\":\"CNY\",\"id\":\"ref_06HDDS76JSRZQ3FNTXHET5Q3PR\",\"payment_id\":\"pay_06HDDS6CR5TZ11C56YEC5PGC1C\",\"reason\":\"requested\"}}','2027-01-02 14:54:15.190000');
INSERT INTO `outbox` VALUES (71,'ord_06HDDS7B3HRA39A5YVZ2KH0DD4','bob','placement.abandoned','{\"specversion\":\"1.0\",\"id\":\"01a2d6e4-ff96-756c-b07a-dc8e75dba398\",\"source\":\"orderly\",\"type\":\"placement.abandoned\",\"subject\":\"ord_06HDDS7B3HRA39A5YVZ2KH0DD4\",\"time\":\"2027-01-02T14:54:21.589Z\",\"datacontenttype\":\"application/json\",\"data\":{\"order_sn\":\"ord_06HDDS7B3HRA39A5YVZ2KH0DD4\",\"member_id\":\"bob\",\"status\":\"abandoned\",\"version\":1}}','2027-01-02 14:54:21.589000');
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
INSERT INTO `payments` VALUES ('pay_06HDDS6BVNSYS6PBC2ZB0F25XW','ord_06HDDS6BR1VG32QMK29QJSRN74','ann',0,0,'sandbox',2450,'CNY','{\"scene\":null,\"return_url\":null,\"openid\":null}','{\"kind\":\"sdk\",\"payment_id\":\"pay_06HDDS6BVNSYS6PBC2ZB0F25XW\"}',NULL,NULL,'2036-12-30 14:54:08.333000',NULL,'2027-01-02 14:54:18.425000',1,'2027-01-02 14:54:13.419000','2027-01-02 14:54:08.345000');
INSERT INTO `payments` VALUES ('pay_06HDDS6C61TZ3FXTKC0FZEEN80','ord_06HDDS6C45R3KDB75ZB7GRR4TR','ann',1,1,'sandbox',570,'CNY','{\"scene\":null,\"return_url\":null,\"openid\":null}','{\"kind\":\"sdk\",\"payment_id\":\"pay_06HDDS6C61TZ3FXTKC0FZEEN80\"}',NULL,'txn_refund-closed','2036-12-30 14:54:08.424000',NULL,NULL,0,NULL,'2027-01-02 14:54:08.431000');
INSERT INTO `payments` VALUES ('pay_06HDDS6CDNT4Z0G74Q42RCXP9R','ord_06HDDS6CBHSKK8QB8KWAXA3JPG','ann',1,1,'sandbox',3500,'CNY','{\"scene\":null,\"return_url\":null,\"openid\":null}','{\"kind\":\"sdk\",\"payment_id\":\"pay_06HDDS6CDNT4Z0G74Q42RCXP9R\"}',NULL,'txn_paid','2036-12-30 14:54:08.484000',NULL,NULL,0,NULL,'2027-01-02 14:54:08.491000');
INSERT INTO `payments` VALUES ('pay_06HDDS6CR5TZ11C56YEC5PGC1C','ord_06HDDS6CMNTPKEJ44YQM4VVANW','bob',1,1,'sandbox',3000,'CNY','{\"scene\":null,\"return_url\":null,\"openid\":null}','{\"kind\":\"sdk\",\"payment_id\":\"pay_06HDDS6CR5TZ11C56YEC5PGC1C\"}',NULL,'txn_shipped','2036-12-30 14:54:08.559000',NULL,NULL,0,NULL,'2027-01-02 14:54:08.575000');
INSERT INTO `payments` VALUES ('pay_06HDDS6D3DS476JDEENQB7J098','ord_06HDDS6D1HR3X8VBQJZKVBDYNR','ann',1,1,'sandbox',4060,'CNY','{\"scene\":null,\"return_url\":null,\"openid\":null}','{\"kind\":\"sdk\",\"payment_id\":\"pay_06HDDS6D3DS476JDEENQB7J098\"}',NULL,'txn_returned','2036-12-30 14:54:08.659000',NULL,NULL,0,NULL,'2027-01-02 14:54:08.665000');
INSERT INTO `payments` VALUES ('pay_06HDDS6NFNRG38PAJ5YZ94HEJ0','ord_06HDDS6NDXVYZD9RQFDX33R5EW','eve',1,1,'sandbox',1100,'CNY','{}',NULL,NULL,'txn_erased','2036-12-30 14:54:10.805000',NULL,NULL,0,NULL,'2027-01-02 14:54:10.811000');
INSERT INTO `payments` VALUES ('pay_06HDDS6NWHSW52X5QK87ZSK7D0','ord_06HDDS6NTSR1XFRNWZA4XDB5JM','bob',1,1,'sandbox',600,'CNY','{\"scene\":null,\"return_url\":null,\"openid\":null}','{\"kind\":\"sdk\",\"payment_id\":\"pay_06HDDS6NWHSW52X5QK87ZSK7D0\"}',NULL,'txn_just-shipped','2036-12-30 14:54:10.909000',NULL,NULL,0,NULL,'2027-01-02 14:54:10.915000');
INSERT INTO `payments` VALUES ('pay_06HDDS6P01SZQ30WF2G07TDH94','ord_06HDDS6NY5RDN69KM71HJ3DTDM','ann',1,1,'sandbox',2100,'CNY','{\"scene\":null,\"return_url\":null,\"openid\":null}','{\"kind\":\"sdk\",\"payment_id\":\"pay_06HDDS6P01SZQ30WF2G07TDH94\"}',NULL,'txn_just-completed','2036-12-30 14:54:10.935000',NULL,NULL,0,NULL,'2027-01-02 14:54:10.941000');
INSERT INTO `payments` VALUES ('pay_06HDDS74NXTG766GDXSQH95Y24','ord_06HDDS6NQNTM556ESA057G1NXC','ann',1,1,'sandbox',1100,'CNY','{\"scene\":null,\"return_url\":null,\"openid\":null}','{\"kind\":\"sdk\",\"payment_id\":\"pay_06HDDS74NXTG766GDXSQH95Y24\"}',NULL,'txn_just-paid','2036-12-30 14:54:10.883000',NULL,NULL,0,NULL,'2027-01-02 14:54:14.701000');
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
INSERT INTO `placements` VALUES ('ord_06HDDS6BR1VG32QMK29QJSRN74','ann','unpaid',0xE0A6DFB0D12735E2FD4E4F0C5583B61EA95FD7DF93DED2C01322E0376A54FC3C,1,1,'2027-01-02 14:54:08.319000');
INSERT INTO `placements` VALUES ('ord_06HDDS6BWHVGK76EH5X8B1THNM','bob','unpaid-sale',0x91D946A7FE1723789F3FA2156762B08D1058DA8D4BB900704A7290EFBE971758,1,1,'2027-01-02 14:54:08.354000');
INSERT INTO `placements` VALUES ('ord_06HDDS6BYNVBZ4J2P7EJ3CGAKM','ann','cancelled',0x31461D0FDB2E4F3996CED4EE268ED8B7FB21F97DB96CA7B98E9677F3BB1243F0,1,1,'2027-01-02 14:54:08.372000');
INSERT INTO `placements` VALUES ('ord_06HDDS6C2HSFK7M08QEC8DEHYC','bob','timed-out',0x6CE1A61384CAC2A59A4642859510E731E9DB185138CE9A2147D11A8FA2349D0B,1,1,'2027-01-02 14:54:08.403000');
INSERT INTO `placements` VALUES ('ord_06HDDS6C45R3KDB75ZB7GRR4TR','ann','refund-closed',0xBC2831FB7ACAA99C61B8796AA98A8ACC3F8561655305888BB22F60BD09F0E277,1,1,'2027-01-02 14:54:08.417000');
INSERT INTO `placements` VALUES ('ord_06HDDS6CBHSKK8QB8KWAXA3JPG','ann','paid',0x3599BD70C2A7DA09E44C52018789A9E4B7DBD1D027F86109C88CFC3E8504824D,1,1,'2027-01-02 14:54:08.475000');
INSERT INTO `placements` VALUES ('ord_06HDDS6CMNTPKEJ44YQM4VVANW','bob','shipped',0x025BB28453D859F8519B1D0A69B0B8D3343855B323DCA985593A35BEB43DFC8C,1,1,'2027-01-02 14:54:08.548000');
INSERT INTO `placements` VALUES ('ord_06HDDS6D1HR3X8VBQJZKVBDYNR','ann','returned',0x07C7B00CD03A764357D584536EFF80D810B42033668DB96DE7B9C97F4CF5BAB4,1,1,'2027-01-02 14:54:08.651000');
INSERT INTO `placements` VALUES ('ord_06HDDS6NBHS0NF70AMFV0HENQ4','bob','free',0x033B54EB90DC7F10E0C94028EA8B0634E1AE84F39302C5C731542E1FBD354B77,1,1,'2027-01-02 14:54:10.780000');
INSERT INTO `placements` VALUES ('ord_06HDDS6NDXVYZD9RQFDX33R5EW','eve','erased',0x0000000000000000000000000000000000000000000000000000000000000000,1,1,'2027-01-02 14:54:10.798000');
INSERT INTO `placements` VALUES ('ord_06HDDS6NQNTM556ESA057G1NXC','ann','just-paid',0xEB4232E5D51EF96C1ABFE8AF09BDD9E2ADDA1CBF76EA2BC3FE5EAACA03B153DD,1,1,'2027-01-02 14:54:10.876000');
INSERT INTO `placements` VALUES ('ord_06HDDS6NS5VYN3XN3F0FVVJBJW','ann','just-cancelled',0x8F034A2281E68611E860DE2C433DB9585788AD1AD426469A0F4E3215AA090FC1,1,1,'2027-01-02 14:54:10.888000');
INSERT INTO `placements` VALUES ('ord_06HDDS6NTSR1XFRNWZA4XDB5JM','bob','just-shipped',0x465376908415F3F0ACEF159EF8932B4F515500B934AB853889245C72C798EAB8,1,1,'2027-01-02 14:54:10.902000');
INSERT INTO `placements` VALUES ('ord_06HDDS6NY5RDN69KM71HJ3DTDM','ann','just-completed',0xE75D317A29D053DCB877649D8F46FB517C10002F4AA4FAA3D31EC6B7E67497EE,1,1,'2027-01-02 14:54:10.928000');
INSERT INTO `placements` VALUES ('ord_06HDDS6P3NTZB4CP54K6KHG5J8','bob','refused',0x89F4E95EAD646548FF551B8BC69D54DB07B9A717069754B9735C5F481B4AD415,2,1,'2027-01-02 14:54:10.973000');
INSERT INTO `placements` VALUES ('ord_06HDDS6TZNVB18H3Z9XTS3J51W','bob','abandoned-released',0x91D946A7FE1723789F3FA2156762B08D1058DA8D4BB900704A7290EFBE971758,3,1,'2027-01-02 14:54:12.220000');
INSERT INTO `placements` VALUES ('ord_06HDDS7B3HRA39A5YVZ2KH0DD4','bob','abandoned-owed',0x71C0B5BCB88A84E87288474DD53B7D398639D9DEC2D58B7AB6BBE75214E490E7,3,1,'2027-01-02 14:54:16.347000');
INSERT INTO `placements` VALUES ('ord_06HDDS80J5RX9EZDK36ER2YXZG','bob','started-unreserved',0x465376908415F3F0ACEF159EF8932B4F515500B934AB853889245C72C798EAB8,0,0,'2027-01-02 14:54:21.838000');
INSERT INTO `placements` VALUES ('ord_06HDDS80VDSC97BES25HZSX46R','ann','started-reserved',0x84F484A5BA5B0C288F10556703D9E71B0408BB896062551DE2CF885E1C7873A9,0,0,'2027-01-02 14:54:21.913000');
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
INSERT INTO `receipts` VALUES ('rec_06HDDS6C79T915NM6A5BJHN6CW','pay_06HDDS6C61TZ3FXTKC0FZEEN80','ord_06HDDS6C45R3KDB75ZB7GRR4TR','ann','sandbox','txn_refund-closed',570,'CNY',570,'2027-01-02 14:54:08.439000');
INSERT INTO `receipts` VALUES ('rec_06HDDS6CENTPQ7BFDGJE9K1EVG','pay_06HDDS6CDNT4Z0G74Q42RCXP9R','ord_06HDDS6CBHSKK8QB8KWAXA3JPG','ann','sandbox','txn_paid',3500,'CNY',200,'2027-01-02 14:54:08.499000');
INSERT INTO `receipts` VALUES ('rec_06HDDS6CFXVKQ9GXQR4P2384K0','pay_06HDDS6CDNT4Z0G74Q42RCXP9R','ord_06HDDS6CBHSKK8QB8KWAXA3JPG','ann','sandbox','txn_duplicate',3500,'CNY',3500,'2027-01-02 14:54:08.509000');
INSERT INTO `receipts` VALUES ('rec_06HDDS6CSST9F939HG8MPQM9XR','pay_06HDDS6CR5TZ11C56YEC5PGC1C','ord_06HDDS6CMNTPKEJ44YQM4VVANW','bob','sandbox','txn_shipped',3000,'CNY',603,'2027-01-02 14:54:08.586000');
INSERT INTO `receipts` VALUES ('rec_06HDDS6D4DV4H3AZR7R06K9Y6G','pay_06HDDS6D3DS476JDEENQB7J098','ord_06HDDS6D1HR3X8VBQJZKVBDYNR','ann','sandbox','txn_returned',4060,'CNY',1050,'2027-01-02 14:54:08.673000');
INSERT INTO `receipts` VALUES ('rec_06HDDS6NGHT8F0WR143BDGQPT4','pay_06HDDS6NFNRG38PAJ5YZ94HEJ0','ord_06HDDS6NDXVYZD9RQFDX33R5EW','eve','sandbox','txn_erased',1100,'CNY',0,'2027-01-02 14:54:10.819000');
INSERT INTO `receipts` VALUES ('rec_06HDDS6NX9T1K94G1TZJTM3SMW','pay_06HDDS6NWHSW52X5QK87ZSK7D0','ord_06HDDS6NTSR1XFRNWZA4XDB5JM','bob','sandbox','txn_just-shipped',600,'CNY',0,'2027-01-02 14:54:10.921000');
INSERT INTO `receipts` VALUES ('rec_06HDDS6P1DVWVCCJRNM341DRAM','pay_06HDDS6P01SZQ30WF2G07TDH94','ord_06HDDS6NY5RDN69KM71HJ3DTDM','ann','sandbox','txn_just-completed',2100,'CNY',0,'2027-01-02 14:54:10.954000');
INSERT INTO `receipts` VALUES ('rec_06HDDS74PXRSB4E2CTAQVFGJPR','pay_06HDDS74NXTG766GDXSQH95Y24','ord_06HDDS6NQNTM556ESA057G1NXC','ann','sandbox','txn_just-paid',1100,'CNY',0,'2027-01-02 14:54:14.708000');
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
INSERT INTO `refund_movements` VALUES ('rmv_06HDDS6CQSRSQ2W3Q3F2BR6WP4','ref_06HDDS6CHSSGX6EPXVNYHNSRYM','ann',0,0,NULL,'2027-01-02 14:54:08.566000');
INSERT INTO `refund_movements` VALUES ('rmv_06HDDS6CSNT7KFDZN9MEHFY3YW','ref_06HDDS6C91VR1D5J34PZBNQFP4','ann',0,0,NULL,'2027-01-02 14:54:08.586000');
INSERT INTO `refund_movements` VALUES ('rmv_06HDDS6CSNT7KFDZN9NAM4KYXM','ref_06HDDS6CFXVKQ9GXQR59PGEHHC','ann',0,0,NULL,'2027-01-02 14:54:08.585000');
INSERT INTO `refund_movements` VALUES ('rmv_06HDDS6DFSTVN367FHSHSEAD4M','ref_06HDDS6CXSTR54VQJNC4SKH4HC','bob',0,0,NULL,'2027-01-02 14:54:08.765000');
INSERT INTO `refund_movements` VALUES ('rmv_06HDDS6DG1TPZD5M3Y01ST4D8W','ref_06HDDS6CZSS0320FS4BC58T7ZM','bob',0,0,NULL,'2027-01-02 14:54:08.766000');
INSERT INTO `refund_movements` VALUES ('rmv_06HDDS6ND1TQ9FFW5KZM2B3CTW','ref_06HDDS6N9DT573PRHM4G7P6PEW','ann',0,0,NULL,'2027-01-02 14:54:10.790000');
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
INSERT INTO `refunds` VALUES ('ref_06HDDS6C91VR1D5J34PZBNQFP4','ord_06HDDS6C45R3KDB75ZB7GRR4TR','ann',1,1,'rec_06HDDS6C79T915NM6A5BJHN6CW','pay_06HDDS6C61TZ3FXTKC0FZEEN80','sandbox',570,'CNY','requested','[]',0,0,1,NULL,'2027-01-02 14:54:08.585000',NULL,NULL,NULL,'staff:boss','2027-01-02 14:54:08.452000','2027-01-02 14:54:08.586000');
INSERT INTO `refunds` VALUES ('ref_06HDDS6CFXVKQ9GXQR59PGEHHC','ord_06HDDS6CBHSKK8QB8KWAXA3JPG','ann',1,1,'rec_06HDDS6CFXVKQ9GXQR4P2384K0','pay_06HDDS6CDNT4Z0G74Q42RCXP9R','sandbox',3500,'CNY','duplicate_payment','[]',0,0,1,NULL,'2027-01-02 14:54:08.575000',NULL,NULL,NULL,'channel:sandbox','2027-01-02 14:54:08.509000','2027-01-02 14:54:08.585000');
INSERT INTO `refunds` VALUES ('ref_06HDDS6CHSSGX6EPXVNYHNSRYM','ord_06HDDS6CBHSKK8QB8KWAXA3JPG','ann',1,1,'rec_06HDDS6CENTPQ7BFDGJE9K1EVG','pay_06HDDS6CDNT4Z0G74Q42RCXP9R','sandbox',200,'CNY','requested','[{\"sku\":\"pen\",\"quantity\":1}]',1,0,1,NULL,'2027-01-02 14:54:08.563000',NULL,NULL,NULL,'staff:boss','2027-01-02 14:54:08.526000','2027-01-02 14:54:08.566000');
INSERT INTO `refunds` VALUES ('ref_06HDDS6CXSTR54VQJNC4SKH4HC','ord_06HDDS6CMNTPKEJ44YQM4VVANW','bob',1,1,'rec_06HDDS6CSST9F939HG8MPQM9XR','pay_06HDDS6CR5TZ11C56YEC5PGC1C','sandbox',483,'CNY','requested','[{\"sku\":\"tea\",\"quantity\":1}]',0,0,1,NULL,'2027-01-02 14:54:08.764000',NULL,NULL,NULL,'staff:boss','2027-01-02 14:54:08.622000','2027-01-02 14:54:08.765000');
INSERT INTO `refunds` VALUES ('ref_06HDDS6CZSS0320FS4BC58T7ZM','ord_06HDDS6CMNTPKEJ44YQM4VVANW','bob',1,1,'rec_06HDDS6CSST9F939HG8MPQM9XR','pay_06HDDS6CR5TZ11C56YEC5PGC1C','sandbox',50,'CNY','requested','[]',0,0,1,NULL,'2027-01-02 14:54:08.764000',NULL,NULL,NULL,'staff:boss','2027-01-02 14:54:08.637000','2027-01-02 14:54:08.766000');
INSERT INTO `refunds` VALUES ('ref_06HDDS6N9DT573PRHM4G7P6PEW','ord_06HDDS6D1HR3X8VBQJZKVBDYNR','ann',1,1,'rec_06HDDS6D4DV4H3AZR7R06K9Y6G','pay_06HDDS6D3DS476JDEENQB7J098','sandbox',990,'CNY','return','[{\"sku\":\"mug\",\"quantity\":1}]',1,0,1,NULL,'2027-01-02 14:54:10.789000',NULL,NULL,NULL,'staff:boss','2027-01-02 14:54:10.761000','2027-01-02 14:54:10.790000');
INSERT INTO `refunds` VALUES ('ref_06HDDS76GNS41FFNQH7WPXXBN0','ord_06HDDS6D1HR3X8VBQJZKVBDYNR','ann',0,0,'rec_06HDDS6D4DV4H3AZR7R06K9Y6G','pay_06HDDS6D3DS476JDEENQB7J098','sandbox',60,'CNY','requested','[]',0,0,0,'2027-01-02 14:54:15.173000',NULL,NULL,NULL,NULL,'staff:boss','2027-01-02 14:54:15.173000',NULL);
INSERT INTO `refunds` VALUES ('ref_06HDDS76JSRZQ3FNTXHET5Q3PR','ord_06HDDS6CMNTPKEJ44YQM4VVANW','bob',2,1,'rec_06HDDS6CSST9F939HG8MPQM9XR','pay_06HDDS6CR5TZ11C56YEC5PGC1C','sandbox',70,'CNY','requested','[]',0,0,1,NULL,'2027-01-02 14:54:15.233000',NULL,'The account is closed',NULL,'staff:boss','2027-01-02 14:54:15.190000',NULL);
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
INSERT INTO `returns` VALUES ('ret_06HDDS6N49T4S4JTAK726WBFS8','ord_06HDDS6D1HR3X8VBQJZKVBDYNR','ann',4,2,'[{\"sku\":\"mug\",\"quantity\":1}]','Cracked',990,'ref_06HDDS6N9DT573PRHM4G7P6PEW',NULL,NULL,'2027-01-02 14:54:10.721000');
INSERT INTO `returns` VALUES ('ret_06HDDS6N55T395CE6YMJDGHFHC','ord_06HDDS6D1HR3X8VBQJZKVBDYNR','ann',1,2,'[{\"sku\":\"mug\",\"quantity\":1}]','Cracked',990,NULL,'SF','SF301','2027-01-02 14:54:10.729000');
INSERT INTO `returns` VALUES ('ret_06HDDS6N69T83F8PJ7EHSETG1R','ord_06HDDS6D1HR3X8VBQJZKVBDYNR','ann',0,0,'[{\"sku\":\"mug\",\"quantity\":1}]','Cracked',990,NULL,NULL,NULL,'2027-01-02 14:54:10.738000');
CREATE TABLE `staff_actions` (
  `id` bigint NOT NULL AUTO_INCREMENT,
  `actor` varchar(300) COLLATE utf8mb4_0900_bin NOT NULL,
  `action` varchar(64) COLLATE utf8mb4_0900_bin NOT NULL,
  `subject` varchar(255) COLLATE utf8mb4_0900_bin NOT NULL,
  `at` datetime(3) NOT NULL,
  PRIMARY KEY (`id`),
  KEY `by_time` (`at`)
) ENGINE=InnoDB AUTO_INCREMENT=5 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
INSERT INTO `staff_actions` VALUES (1,'staff:boss','approve_return','ret_06HDDS6N49T4S4JTAK726WBFS8','2027-01-02 14:54:10.745000');
INSERT INTO `staff_actions` VALUES (2,'staff:boss','approve_return','ret_06HDDS6N55T395CE6YMJDGHFHC','2027-01-02 14:54:10.751000');
INSERT INTO `staff_actions` VALUES (3,'staff:boss','erase_member','eve','2027-01-02 14:54:10.856000');
INSERT INTO `staff_actions` VALUES (4,'staff:boss','create_webhook','whk_06HDDS7421S5S9SP36F5JPXMDR','2027-01-02 14:54:14.543000');
CREATE TABLE `unsettled` (
  `id` bigint NOT NULL AUTO_INCREMENT,
  `order_sn` varchar(30) COLLATE utf8mb4_0900_bin NOT NULL,
  `member_id` varchar(255) COLLATE utf8mb4_0900_bin NOT NULL,
  `created_at` datetime(3) NOT NULL,
  `queued_at` datetime(3) NOT NULL COMMENT 'its place in line, which a failure moves back',
  PRIMARY KEY (`id`),
  KEY `by_order` (`order_sn`),
  KEY `by_turn` (`queued_at`)
) ENGINE=InnoDB AUTO_INCREMENT=27 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_bin;
INSERT INTO `unsettled` VALUES (22,'ord_06HDDS6NQNTM556ESA057G1NXC','ann','2027-01-02 14:54:14.708000','2027-01-02 14:54:14.708000');
INSERT INTO `unsettled` VALUES (23,'ord_06HDDS6NTSR1XFRNWZA4XDB5JM','bob','2027-01-02 14:54:14.719000','2027-01-02 14:54:14.719000');
INSERT INTO `unsettled` VALUES (24,'ord_06HDDS6NS5VYN3XN3F0FVVJBJW','ann','2027-01-02 14:54:15.149000','2027-01-02 14:54:15.149000');
INSERT INTO `unsettled` VALUES (25,'ord_06HDDS6NY5RDN69KM71HJ3DTDM','ann','2027-01-02 14:54:15.160000','2027-01-02 14:54:15.160000');
INSERT INTO `unsettled` VALUES (26,'ord_06HDDS7B3HRA39A5YVZ2KH0DD4','bob','2027-01-02 14:54:21.589000','2027-01-02 14:54:21.589000');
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
INSERT INTO `webhook_deliveries` VALUES ('dlv_06HDDS750SR0VDY0SZ87Z557TC','whk_06HDDS7421S5S9SP36F5JPXMDR','01a2d6e4-e4b8-7059-b62a-9e90bf669600','payment.succeeded','ord_06HDDS6NQNTM556ESA057G1NXC','ann','{\"specversion\":\"1.0\",\"id\":\"01a2d6e4-e4b8-7059-b62a-9e90bf669600\",\"source\":\"orderly\",\"type\":\"payment.succeeded\",\"subject\":\"ord_06HDDS6NQNTM556ESA057G1NXC\",\"time\":\"2027-01-02T14:54:14.708Z\",\"datacontenttype\":\"application/json\",\"traceparent\":\"00-590359098ff4eb9f971773730074d4a1-01d9491195239f4e-01\",\"data\":{\"order_sn\":\"ord_06HDDS6NQNTM556ESA057G1NXC\",\"member_id\":\"ann\",\"status\":\"succeeded\",\"version\":1,\"amount\":1100,\"channel\":\"sandbox\",\"currency\":\"CNY\",\"id\":\"pay_06HDDS74NXTG766GDXSQH95Y24\"}}',0,2,'2027-01-02 14:54:50.091000','2027-01-03 16:54:14.790000','error sending request: client error (Connect): tcp connect error: Connection refused (os error 111)','2027-01-02 14:54:20.091000','2027-01-02 14:54:14.708000');
INSERT INTO `webhook_deliveries` VALUES ('dlv_06HDDS750SR0VDY0SZ8QH871C0','whk_06HDDS7421S5S9SP36F5JPXMDR','01a2d6e4-e4b9-716a-9ca9-8edbdd29593a','order.paid','ord_06HDDS6NQNTM556ESA057G1NXC','ann','{\"specversion\":\"1.0\",\"id\":\"01a2d6e4-e4b9-716a-9ca9-8edbdd29593a\",\"source\":\"orderly\",\"type\":\"order.paid\",\"subject\":\"ord_06HDDS6NQNTM556ESA057G1NXC\",\"time\":\"2027-01-02T14:54:14.708Z\",\"datacontenttype\":\"application/json\",\"traceparent\":\"00-590359098ff4eb9f971773730074d4a1-01d9491195239f4e-01\",\"data\":{\"order_sn\":\"ord_06HDDS6NQNTM556ESA057G1NXC\",\"member_id\":\"ann\",\"status\":\"pending_shipment\",\"version\":1,\"currency\":\"CNY\",\"payable\":1100,\"refunded_lines\":{}}}',0,2,'2027-01-02 14:54:50.091000','2027-01-03 16:54:14.790000','error sending request: client error (Connect): tcp connect error: Connection refused (os error 111)','2027-01-02 14:54:20.091000','2027-01-02 14:54:14.708000');
INSERT INTO `webhook_deliveries` VALUES ('dlv_06HDDS750SR0VDY0SZ95SX4TZ4','whk_06HDDS7421S5S9SP36F5JPXMDR','01a2d6e4-e4c1-72b5-832e-d1ec10d7482e','order.shipped','ord_06HDDS6NTSR1XFRNWZA4XDB5JM','bob','{\"specversion\":\"1.0\",\"id\":\"01a2d6e4-e4c1-72b5-832e-d1ec10d7482e\",\"source\":\"orderly\",\"type\":\"order.shipped\",\"subject\":\"ord_06HDDS6NTSR1XFRNWZA4XDB5JM\",\"time\":\"2027-01-02T14:54:14.719Z\",\"datacontenttype\":\"application/json\",\"traceparent\":\"00-50fbddd54552df33b808cb55e685df9b-5e58fe337c13bed9-01\",\"data\":{\"order_sn\":\"ord_06HDDS6NTSR1XFRNWZA4XDB5JM\",\"member_id\":\"bob\",\"status\":\"shipped\",\"version\":2,\"currency\":\"CNY\",\"payable\":600,\"refunded_lines\":{}}}',0,2,'2027-01-02 14:54:50.091000','2027-01-03 16:54:14.790000','error sending request: client error (Connect): tcp connect error: Connection refused (os error 111)','2027-01-02 14:54:20.091000','2027-01-02 14:54:14.719000');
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
INSERT INTO `webhooks` VALUES ('whk_06HDDS7421S5S9SP36F5JPXMDR','http://127.0.0.1:29480/hooks','[\"order.placed\",\"order.paid\",\"order.shipped\",\"order.completed\",\"order.closed\",\"order.address_changed\",\"order.shipment_changed\",\"order.lines_refunded\",\"payment.succeeded\",\"payment.failed\",\"payment.closed\",\"refund.created\",\"refund.succeeded\",\"refund.failed\",\"refund.retried\",\"return.requested\",\"return.approved\",\"return.rejected\",\"return.withdrawn\",\"return.shipment_changed\",\"return.received\"]','whsec_iy9jq+1t9do+mYnCJxT1IcjcYvTcKVT4DtBIu2R152Q=',NULL,NULL,'2027-01-02 14:54:14.543000');
