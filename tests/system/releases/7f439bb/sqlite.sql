BEGIN TRANSACTION;
CREATE TABLE checkback_audit (
	position INTEGER NOT NULL, 
	created_at BIGINT NOT NULL, 
	actor TEXT NOT NULL, 
	action TEXT NOT NULL, 
	subject TEXT NOT NULL, 
	detail TEXT NOT NULL, 
	PRIMARY KEY (position)
);
INSERT INTO "checkback_audit" VALUES(1,1803988800000,'code','policy','','{"enabled": [false, true], "allowed_destinations": [["web", "slack:dm"], ["web", "team:dm", "team:ops", "team:support", "team:closed"]], "quiet_hours": [null, "01:00-02:00"], "max_dollars_per_turn": [0.5, 5.0], "max_dollars_per_day": [200, 3.0]}');
INSERT INTO "checkback_audit" VALUES(2,1803988800000,'team:ada','timezone','team:dm:ada','{}');
INSERT INTO "checkback_audit" VALUES(3,1803988800000,'team:ada','quiet','team:dm:ada','{}');
INSERT INTO "checkback_audit" VALUES(4,1803988800000,'team:ada','cancel','team:ops:failing','{}');
INSERT INTO "checkback_audit" VALUES(5,1803988800000,'team:ada','stop','team:ops:failing','{}');
INSERT INTO "checkback_audit" VALUES(6,1803988980000,'team:ada','pause','team:ops:paused','{}');
INSERT INTO "checkback_audit" VALUES(7,1803989040000,'team:ada','cancel','team:dm:busy','{}');
INSERT INTO "checkback_audit" VALUES(8,1803989040000,'web:admin','policy','','{"allowed_agent_ids": [[], ["generalist"]], "allowed_destinations": [["web", "team:dm", "team:ops", "team:support", "team:closed"], ["web", "team:dm", "team:ops", "team:support"]]}');
CREATE TABLE checkback_events (
	position INTEGER NOT NULL, 
	name TEXT NOT NULL, 
	text TEXT NOT NULL, 
	created_at BIGINT NOT NULL, 
	PRIMARY KEY (position)
);
INSERT INTO "checkback_events" VALUES(1,'deploy','an early one',1803988800000);
CREATE TABLE checkback_follow_ups (
	id TEXT NOT NULL, 
	instruction TEXT NOT NULL, 
	set_by TEXT NOT NULL, 
	timezone TEXT NOT NULL, 
	slot_at BIGINT NOT NULL, 
	due_at BIGINT NOT NULL, 
	only_if_news BOOLEAN NOT NULL, 
	post_as_is BOOLEAN NOT NULL, 
	respect_quiet_hours BOOLEAN NOT NULL, 
	"key" TEXT, 
	agent TEXT, 
	cron TEXT, 
	event TEXT, 
	check_token TEXT, 
	asked_at BIGINT, 
	asked_for BIGINT, 
	starts_at BIGINT, 
	until BIGINT, 
	check_at BIGINT, 
	every_minutes INTEGER, 
	check_until BIGINT, 
	watch TEXT, 
	thread TEXT NOT NULL, 
	status TEXT NOT NULL, 
	created_at BIGINT NOT NULL, 
	attempts INTEGER NOT NULL, 
	person TEXT, 
	reason TEXT, 
	turn TEXT, 
	next_at BIGINT, 
	finished_at BIGINT, 
	held_under INTEGER, 
	PRIMARY KEY (id)
);
INSERT INTO "checkback_follow_ups" VALUES('f2u8ac25pz','Grüße, 世界','agent','UTC',1803994200000,1803994200000,0,1,1,NULL,'generalist',NULL,NULL,NULL,1803988800000,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'web:kept','pending',1803988800000,0,'web:cleo',NULL,NULL,1803994200000,NULL,NULL);
INSERT INTO "checkback_follow_ups" VALUES('f749e4urcc','Report.','agent','Europe/Berlin',1803988860000,1803988860000,0,0,1,NULL,'generalist',NULL,NULL,NULL,1803988800000,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'team:ops:done','done',1803988800000,1,'team:ada',NULL,'3314d505-1d03-438b-955b-f56cdaa3df9e',NULL,1803988860000,NULL);
INSERT INTO "checkback_follow_ups" VALUES('f3g94wuvkr','Look quietly.','agent','Europe/Berlin',1803988920000,1803988920000,1,0,1,NULL,'generalist',NULL,NULL,NULL,1803988800000,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'team:ops:done','done',1803988800000,1,'team:ada',NULL,'6e52ee80-86e9-4577-8ab9-140a6e3cb398',NULL,1803988920000,NULL);
INSERT INTO "checkback_follow_ups" VALUES('f2sccy3e7e','Report.','agent','Europe/Berlin',1803988860000,1803988860000,0,0,1,NULL,'generalist',NULL,NULL,NULL,1803988800000,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'team:ops:archived','failed',1803988800000,1,'team:ada','The room is archived','1debfb19-6ab7-4dd5-a21c-8a4249cdeb11',NULL,1803988860000,NULL);
INSERT INTO "checkback_follow_ups" VALUES('f66g7yv59q','Report.','agent','Europe/Berlin',1803992400000,1803992400000,0,0,1,NULL,'generalist',NULL,NULL,NULL,1803988800000,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'team:ops:failing','cancelled',1803988800000,0,'team:ada','cancelled_by_person',NULL,NULL,1803988800000,NULL);
INSERT INTO "checkback_follow_ups" VALUES('f28vfzyg93','Private.','agent','Europe/Berlin',1804028580000,1804053600000,0,0,1,'night','generalist',NULL,NULL,NULL,1803988980000,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'team:dm:ada','pending',1803988980000,0,'team:ada',NULL,NULL,1804053600000,NULL,NULL);
INSERT INTO "checkback_follow_ups" VALUES('f7yq7v6t8k','Renew the lease.','agent','Europe/Berlin',1806580980000,1806580980000,0,0,1,NULL,'generalist',NULL,NULL,NULL,1803988980000,1811833200000,NULL,NULL,NULL,NULL,NULL,NULL,'team:ops:far','pending',1803988980000,0,'team:ada',NULL,NULL,1806580980000,NULL,NULL);
INSERT INTO "checkback_follow_ups" VALUES('f7eh39snwk','Twice a day.','agent','Europe/Berlin',1804032180000,1804053600000,0,0,1,NULL,'generalist',NULL,NULL,NULL,1803988980000,NULL,1804032180000,1804161780000,NULL,720,NULL,NULL,'team:ops:repeats','pending',1803988980000,0,'team:ada',NULL,NULL,1804053600000,NULL,NULL);
INSERT INTO "checkback_follow_ups" VALUES('f9wgzmfhhx','Stand-up.','agent','Europe/Berlin',1804060800000,1804060800000,0,1,1,NULL,'generalist','0 9 * * 1-5',NULL,NULL,1803988980000,NULL,1804060800000,1806580980000,NULL,NULL,NULL,NULL,'team:ops:repeats','pending',1803988980000,0,'team:ada',NULL,NULL,1804060800000,NULL,NULL);
INSERT INTO "checkback_follow_ups" VALUES('f9bfrcjzfr','Built.','agent','Europe/Berlin',1804075380000,1804075380000,0,0,1,NULL,'generalist',NULL,NULL,NULL,1803988980000,NULL,NULL,NULL,1803989760000,NULL,NULL,'{"url": null, "check": "build", "argument": "", "words": ["succeeded"], "every_minutes": 1, "first": {"status": null, "digest": "c071cf5f5ed6f884cc70155b6f05f755fd46a302d05e4261b7e92ce878bbfed8", "start": "running", "length": 7, "marks": []}, "failures": 0, "error": "", "history": [{"result": "waiting", "text": "running", "first_at": "2027-03-02T12:04:00+00:00", "times": 12, "last_at": "2027-03-02T12:15:00+00:00"}], "checks": 12, "since": "", "after": 0, "heard": 0, "last": 0, "outcome": null, "before": "", "found": "running", "found_at": ""}','team:ops:check','pending',1803988980000,0,'team:ada',NULL,NULL,1804075380000,NULL,NULL);
INSERT INTO "checkback_follow_ups" VALUES('f44qgu9xc5','Deployed.','agent','Europe/Berlin',1804075380000,1804075380000,0,0,1,NULL,'generalist',NULL,'deploy',NULL,1803988980000,NULL,NULL,NULL,NULL,NULL,NULL,'{"url": null, "check": null, "argument": "", "words": ["api"], "every_minutes": 1, "first": {}, "failures": 0, "error": "", "history": [], "checks": 0, "since": "2027-03-02T12:03:00+00:00", "after": 0, "heard": 0, "last": 0, "outcome": null, "before": "", "found": "", "found_at": ""}','team:ops:event','pending',1803988980000,0,'team:ada',NULL,NULL,1804075380000,NULL,NULL);
INSERT INTO "checkback_follow_ups" VALUES('f2yqmagaz3','From code.','code','UTC',1803996180000,1803996180000,0,0,1,'k','generalist',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'team:ops:code','pending',1803988980000,0,NULL,NULL,NULL,1803996180000,NULL,NULL);
INSERT INTO "checkback_follow_ups" VALUES('f744d6jext','Report.','agent','Europe/Berlin',1803989040000,1803989040000,0,0,1,NULL,'generalist',NULL,NULL,NULL,1803988980000,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'team:ops:busy','running',1803988980000,1,'team:ada',NULL,'3e4ce08b-b064-45d3-b4d9-bd26f2a6d01a',NULL,NULL,NULL);
INSERT INTO "checkback_follow_ups" VALUES('f9v86b629z','Report.','agent','Europe/Berlin',1803989040000,1803989040000,0,0,1,NULL,'generalist',NULL,NULL,NULL,1803988980000,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'team:ops:silent','running',1803988980000,1,'team:ada',NULL,'cec71afd-3637-4398-992e-a5fb481be77c',NULL,NULL,NULL);
INSERT INTO "checkback_follow_ups" VALUES('f7ejmm4nzc','Report.','agent','Europe/Berlin',1803989040000,1803989040000,0,0,1,NULL,'support',NULL,NULL,NULL,1803988980000,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'team:support:busy','held',1803988980000,1,'team:ada','agent_not_allowed','beacfd25-3b05-4c90-a383-e96701cb6ba3',NULL,NULL,NULL);
INSERT INTO "checkback_follow_ups" VALUES('f3ds2h8bkf','Report.','agent','Europe/Berlin',1803989040000,1803989040000,0,0,1,NULL,'generalist',NULL,NULL,NULL,1803988980000,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'team:closed:busy','blocked',1803988980000,1,'team:ada','destination_not_allowed','c8db0fae-1662-496c-9b1a-aee0953d6f85',NULL,1803989640000,NULL);
INSERT INTO "checkback_follow_ups" VALUES('f24mdsdzsq','Report.','agent','Europe/Berlin',1803989040000,1803989040000,0,0,1,NULL,'generalist',NULL,NULL,NULL,1803988980000,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'team:dm:busy','cancelled',1803988980000,1,'team:ada','cancelled_by_person','2fecd27e-f3ce-47ad-8492-c3ea72ac45e3',NULL,1803989040000,NULL);
INSERT INTO "checkback_follow_ups" VALUES('f2c4cg2hbp','Report.','agent','Europe/Berlin',1803989280000,1803989280000,0,0,1,NULL,'support',NULL,NULL,NULL,1803988980000,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'team:support:1','held',1803988980000,0,'team:ada','agent_not_allowed',NULL,NULL,NULL,2);
INSERT INTO "checkback_follow_ups" VALUES('f3hjv3fqgn','Report.','agent','Europe/Berlin',1803989280000,1803989280000,0,0,1,NULL,'generalist',NULL,NULL,NULL,1803988980000,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'team:closed:1','blocked',1803988980000,1,'team:ada','destination_not_allowed','702e9bce-ef30-4e78-bde9-fc10f73fc9cc',NULL,1803989280000,NULL);
INSERT INTO "checkback_follow_ups" VALUES('f3gxb94gwe','This will hang.','agent','Europe/Berlin',1803989700000,1803989700000,0,0,1,NULL,'generalist',NULL,NULL,NULL,1803988980000,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'team:ops:killed','running',1803988980000,1,'team:ada',NULL,NULL,1803989700000,NULL,NULL);
CREATE TABLE checkback_inbox (
	position INTEGER NOT NULL, 
	id TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	text TEXT NOT NULL, 
	name TEXT NOT NULL, 
	data TEXT NOT NULL, 
	ref TEXT, 
	thread TEXT NOT NULL, 
	status TEXT NOT NULL, 
	created_at BIGINT NOT NULL, 
	attempts INTEGER NOT NULL, 
	person TEXT, 
	reason TEXT, 
	turn TEXT, 
	next_at BIGINT, 
	finished_at BIGINT, 
	held_under INTEGER, 
	PRIMARY KEY (position)
);
INSERT INTO "checkback_inbox" VALUES(1,'3c6e4d9e-a1a5-45cc-b72e-2140c304bdfc','message','{"tool": "keep", "name": "Zoë’s 🔑"}','ada','{}','73862648-2f61-4623-b962-7cc124d44618','team:dm:ada','done',1803988800000,1,'team:ada',NULL,'6a21e5e8-1217-4688-b5d4-97fb212b86b4',NULL,1803988800000,NULL);
INSERT INTO "checkback_inbox" VALUES(2,'06501d7a-135a-4471-9ef3-84dd9a6e7785','message','{"tool": "schedule_follow_up", "instruction": "Gr\u00fc\u00dfe, \u4e16\u754c", "delay_minutes": 90, "post_as_is": true}','cleo','{}','bc17bbe9-48a7-4834-8183-73f70431728d','web:kept','done',1803988800000,1,'web:cleo',NULL,'c39faf42-028e-410f-ba4d-16cee68320eb',NULL,1803988800000,NULL);
INSERT INTO "checkback_inbox" VALUES(3,'ebea21b4-e833-47de-8cbc-1f10ccc5e930','message','{"tool": "schedule_follow_up", "instruction": "Report.", "delay_minutes": 1}','ada','{}','22584855-6af1-403e-ba89-f3baca974053','team:ops:done','done',1803988800000,1,'team:ada',NULL,'4fc1c1ea-4f62-4891-ae96-c138f7ee153d',NULL,1803988800000,NULL);
INSERT INTO "checkback_inbox" VALUES(4,'03eb844a-7d35-41b4-8998-f31f6a16258c','message','{"tool": "schedule_follow_up", "instruction": "Look quietly.", "delay_minutes": 2, "only_if_news": true}','ada','{}','02e6417d-1137-4b1b-ab9d-2b4db7d91f8d','team:ops:done','done',1803988800000,1,'team:ada',NULL,'3a232f55-6ee6-40d0-bb8e-18ecc106508a',NULL,1803988800000,NULL);
INSERT INTO "checkback_inbox" VALUES(5,'26f37b30-e4ac-4bd2-b581-cd2f5ce17008','message','{"tool": "schedule_follow_up", "instruction": "Report.", "delay_minutes": 1}','ada','{}','72dd5d93-08bc-4a3d-8c08-534a5405122f','team:ops:archived','done',1803988800000,1,'team:ada',NULL,'e6b3de9c-b875-46fb-b7d4-1aa8330b9342',NULL,1803988800000,NULL);
INSERT INTO "checkback_inbox" VALUES(6,'42fa2b64-fd55-4ed6-b173-8db4507a4a86','message','{"tool": "schedule_follow_up", "instruction": "Report.", "delay_minutes": 60}','ada','{}','7b214fec-4afe-40d4-b9c1-648a0bc0f9ae','team:ops:failing','done',1803988800000,1,'team:ada',NULL,'3df58f46-2709-4485-a5e6-c6cf6fd7493c',NULL,1803988800000,NULL);
INSERT INTO "checkback_inbox" VALUES(7,'2d95373e-5e46-4604-b2e0-42bb7fbe6245','message','Never answered.','ada','{}','075651a1-3649-4455-8201-57d80eabbc30','team:ops:failing','cancelled',1803988800000,0,'team:ada','stopped',NULL,NULL,1803988800000,NULL);
INSERT INTO "checkback_inbox" VALUES(8,'b175940b-c4cb-4ed1-a9e2-e892fd595ba2','message','Please crash.','ada','{}','fabf7725-5f6c-46da-868b-9ab2478b0138','team:ops:failing','failed',1803988800000,3,'team:ada','agent_error','fa97b71f-890e-4f7a-9a57-e83551d826ba',NULL,1803988805000,NULL);
INSERT INTO "checkback_inbox" VALUES(9,'ec163bae-ff75-4112-a899-d506328bdb1f','notification','It shipped.','warehouse','{}',NULL,'team:ops:done','done',1803988800000,1,NULL,NULL,'1fa77193-d65c-441e-954c-2664b1a16e17',NULL,1803988800000,NULL);
INSERT INTO "checkback_inbox" VALUES(10,'b05a8fa2-25e3-4230-80fe-389b5f8680d4','notification','Not allowed here.','the application','{}',NULL,'team:elsewhere:1','blocked',1803988800000,1,NULL,'destination_not_allowed','be7dc15e-15d4-46d5-a123-03fb3433b51d',NULL,1803988800000,NULL);
INSERT INTO "checkback_inbox" VALUES(11,'2efb0833-c517-4842-be47-ca5b37ab86e7','message','{"tool": "schedule_follow_up", "instruction": "Private.", "delay_minutes": 660, "key": "night"}','ada','{}','70f9d519-00d7-46b3-81fa-fcfc48ad2a64','team:dm:ada','done',1803988980000,1,'team:ada',NULL,'cb064abb-0216-4078-8291-9cd6e868fde6',NULL,1803988980000,NULL);
INSERT INTO "checkback_inbox" VALUES(12,'34a9011e-0552-4798-a813-e2eb057e3b71','message','{"tool": "schedule_follow_up", "instruction": "Renew the lease.", "run_at": "2027-06-01 09:00"}','ada','{}','79d27529-71cb-4157-ab9f-8b87af0b2d40','team:ops:far','done',1803988980000,1,'team:ada',NULL,'ab2465aa-59f8-402c-8c52-61037571bc78',NULL,1803988980000,NULL);
INSERT INTO "checkback_inbox" VALUES(13,'997c3c75-9bd1-47bd-842e-3e148ea0fe55','message','{"tool": "schedule_follow_up", "instruction": "Twice a day.", "every_minutes": 720, "until": "2d"}','ada','{}','220f4627-f77e-438f-aac2-d9b0ca062f03','team:ops:repeats','done',1803988980000,1,'team:ada',NULL,'1a2930bd-f0c3-420b-8a85-588b93f5e747',NULL,1803988980000,NULL);
INSERT INTO "checkback_inbox" VALUES(14,'85a96f4f-f718-4563-85c5-9cbf1c4c176a','message','{"tool": "schedule_follow_up", "instruction": "Stand-up.", "cron": "0 9 * * 1-5", "post_as_is": true}','ada','{}','34f590da-64e4-4e9e-9450-e1216fd432b7','team:ops:repeats','done',1803988980000,1,'team:ada',NULL,'dbf832d4-85fb-4ca6-9c45-aa142fe46300',NULL,1803988980000,NULL);
INSERT INTO "checkback_inbox" VALUES(15,'89f9fa66-17f5-46df-ac1b-abb305de4591','message','{"tool": "watch", "instruction": "Built.", "check": "build", "contains": "succeeded"}','ada','{}','0a5f7291-07b3-41df-ad89-166a585d1308','team:ops:check','done',1803988980000,1,'team:ada',NULL,'3ae5106b-81f6-4dc5-a1ab-85a9746b81b5',NULL,1803988980000,NULL);
INSERT INTO "checkback_inbox" VALUES(16,'570f7153-9a0c-434f-b7eb-75d6e53f8677','message','{"tool": "watch", "instruction": "Deployed.", "event": "deploy", "contains": "api"}','ada','{}','4c880400-60a4-45e2-8f04-f6094ff89c7e','team:ops:event','done',1803988980000,1,'team:ada',NULL,'8c6dc30c-10a1-4dcf-9fc5-9dd2e51101e0',NULL,1803988980000,NULL);
INSERT INTO "checkback_inbox" VALUES(17,'c117b09c-1565-4819-aafb-c130527c701e','pause_end','','','{}',NULL,'team:ops:paused','pending',1803988980000,0,NULL,NULL,NULL,1803996180000,NULL,NULL);
INSERT INTO "checkback_inbox" VALUES(18,'14a33aec-7ee1-4d65-89f4-aca0bc0dd314','message','{"tool": "schedule_follow_up", "instruction": "Report.", "delay_minutes": 1}','ada','{}','990ba62e-1b71-4519-8747-c17917b09bda','team:ops:busy','done',1803988980000,1,'team:ada',NULL,'b6aa9705-60a5-4346-801c-f4e9d860f673',NULL,1803988980000,NULL);
INSERT INTO "checkback_inbox" VALUES(19,'fd18ab34-ffcd-45ae-8db1-7942d466f08e','message','{"tool": "schedule_follow_up", "instruction": "Report.", "delay_minutes": 1}','ada','{}','26d9ead9-8249-4104-9504-d40a8ee8680a','team:ops:silent','done',1803988980000,1,'team:ada',NULL,'dc0b9150-d8fd-4df2-aac0-ec5d6a863df0',NULL,1803988980000,NULL);
INSERT INTO "checkback_inbox" VALUES(20,'68b3b589-a14d-442d-b945-3535aef02560','message','{"tool": "schedule_follow_up", "instruction": "Report.", "delay_minutes": 1}','ada','{}','3b4be0a3-5909-496f-b5d5-585f12c614df','team:support:busy','done',1803988980000,1,'team:ada',NULL,'77db4d96-534d-414a-9f14-47022cea7123',NULL,1803988980000,NULL);
INSERT INTO "checkback_inbox" VALUES(21,'770e5d95-b7b1-4e4a-b660-645c56161165','message','{"tool": "schedule_follow_up", "instruction": "Report.", "delay_minutes": 1}','ada','{}','f6f40545-c7c3-4229-9e21-402666b85efb','team:closed:busy','done',1803988980000,1,'team:ada',NULL,'97f642fd-8f77-498c-8c26-3021bdb81c4b',NULL,1803988980000,NULL);
INSERT INTO "checkback_inbox" VALUES(22,'c58d928f-15c8-4de8-821b-2e7b695e5879','message','{"tool": "schedule_follow_up", "instruction": "Report.", "delay_minutes": 1}','ada','{}','e10a9a4c-0032-4b6a-8894-d01be34c7219','team:dm:busy','done',1803988980000,1,'team:ada',NULL,'09e94a56-09d6-41d7-bc7e-41cc642ceaf9',NULL,1803988980000,NULL);
INSERT INTO "checkback_inbox" VALUES(23,'a02a72a0-da3e-4290-9971-256007c85dce','message','{"tool": "schedule_follow_up", "instruction": "Report.", "delay_minutes": 5}','ada','{}','5e62f7e4-239a-4927-a5ba-70ebf76ca32a','team:support:1','done',1803988980000,1,'team:ada',NULL,'57cc7cf9-7aed-42fd-bc8a-8da369814016',NULL,1803988980000,NULL);
INSERT INTO "checkback_inbox" VALUES(24,'f94acdc9-0d44-4b95-b655-e3b6e9c5e6ad','message','{"tool": "schedule_follow_up", "instruction": "Report.", "delay_minutes": 5}','ada','{}','43b2314a-5dcc-4372-9620-8feb291f167d','team:closed:1','done',1803988980000,1,'team:ada',NULL,'a1ed9d37-3539-4c6c-98f4-6a1562f84a5e',NULL,1803988980000,NULL);
INSERT INTO "checkback_inbox" VALUES(25,'88d49c73-8fcd-4fc0-95b1-4aadc2d1a133','message','{"tool": "schedule_follow_up", "instruction": "This will hang.", "delay_minutes": 12}','ada','{}','578bb6b3-1109-4207-b7b5-2be7d2db9b86','team:ops:killed','done',1803988980000,1,'team:ada',NULL,'99e7701e-ed1f-417f-9349-e065e1a6a841',NULL,1803988980000,NULL);
INSERT INTO "checkback_inbox" VALUES(26,'f727170a-ee9e-4c10-8f8a-9f3981106821','message','Something costly.','ada','{}','212cab15-7d2a-4b84-8bec-6fdeb6245fea','team:ops:costly','held',1803989640000,0,'team:ada','daily_cap',NULL,1803990540000,NULL,2);
INSERT INTO "checkback_inbox" VALUES(27,'d8fb2229-ab19-47cc-b908-19263fd462de','notification','Something costly.','the application','{}',NULL,'team:ops:capped','held',1803989640000,0,NULL,'daily_cap',NULL,1803990540000,NULL,2);
INSERT INTO "checkback_inbox" VALUES(28,'7b3802c2-b1ec-4299-9c8a-93fd60348c13','message','Are you there?','ada','{}','35dab6ad-d618-4dcb-aab0-1bce448a9b84','team:ops:unanswered','pending',1803989700000,0,'team:ada',NULL,NULL,1803989700000,NULL,NULL);
INSERT INTO "checkback_inbox" VALUES(29,'bb1f39bf-d85d-466d-983e-e1e7b8a92ec1','notification','Unread news.','the application','{}',NULL,'team:ops:notified','pending',1803989700000,0,NULL,NULL,NULL,1803989700000,NULL,NULL);
CREATE TABLE checkback_notes (
	"key" TEXT NOT NULL, 
	created_at BIGINT NOT NULL, 
	value TEXT, 
	PRIMARY KEY ("key")
);
INSERT INTO "checkback_notes" VALUES('message/team/cd072cd8-be6f-4f62-ac4c-09c28206e7e3',1803988800000,NULL);
INSERT INTO "checkback_notes" VALUES('message/team/3906a7c8-603d-41d4-89e7-a54d87bdc1f7',1803988800000,NULL);
INSERT INTO "checkback_notes" VALUES('message/team/73862648-2f61-4623-b962-7cc124d44618',1803988800000,NULL);
INSERT INTO "checkback_notes" VALUES('message/team/d9d4654f-ec8d-4819-bb40-d6bab2c8e012',1803988800000,NULL);
INSERT INTO "checkback_notes" VALUES('message/web/bc17bbe9-48a7-4834-8183-73f70431728d',1803988800000,NULL);
INSERT INTO "checkback_notes" VALUES('message/team/22584855-6af1-403e-ba89-f3baca974053',1803988800000,NULL);
INSERT INTO "checkback_notes" VALUES('message/team/02e6417d-1137-4b1b-ab9d-2b4db7d91f8d',1803988800000,NULL);
INSERT INTO "checkback_notes" VALUES('message/team/72dd5d93-08bc-4a3d-8c08-534a5405122f',1803988800000,NULL);
INSERT INTO "checkback_notes" VALUES('message/team/7b214fec-4afe-40d4-b9c1-648a0bc0f9ae',1803988800000,NULL);
INSERT INTO "checkback_notes" VALUES('message/team/f1c00aff-cdfa-41b3-90a8-bcea0d8682fb',1803988800000,NULL);
INSERT INTO "checkback_notes" VALUES('message/team/075651a1-3649-4455-8201-57d80eabbc30',1803988800000,NULL);
INSERT INTO "checkback_notes" VALUES('message/team/5283fc1d-08b6-40b4-941a-703838563f5f',1803988800000,NULL);
INSERT INTO "checkback_notes" VALUES('message/team/fabf7725-5f6c-46da-868b-9ab2478b0138',1803988800000,NULL);
INSERT INTO "checkback_notes" VALUES('notify/team:ops:done/f3d6f0d55b053fdeb0116c2eaffd74e9113b2fd19d7d0675fd8c87a430993b8d',1803988800000,NULL);
INSERT INTO "checkback_notes" VALUES('message/team/70f9d519-00d7-46b3-81fa-fcfc48ad2a64',1803988980000,NULL);
INSERT INTO "checkback_notes" VALUES('message/team/79d27529-71cb-4157-ab9f-8b87af0b2d40',1803988980000,NULL);
INSERT INTO "checkback_notes" VALUES('message/team/220f4627-f77e-438f-aac2-d9b0ca062f03',1803988980000,NULL);
INSERT INTO "checkback_notes" VALUES('message/team/34f590da-64e4-4e9e-9450-e1216fd432b7',1803988980000,NULL);
INSERT INTO "checkback_notes" VALUES('message/team/0a5f7291-07b3-41df-ad89-166a585d1308',1803988980000,NULL);
INSERT INTO "checkback_notes" VALUES('message/team/4c880400-60a4-45e2-8f04-f6094ff89c7e',1803988980000,NULL);
INSERT INTO "checkback_notes" VALUES('message/team/1b50f1fa-9386-4ed2-8bbb-feac91ae4187',1803988980000,NULL);
INSERT INTO "checkback_notes" VALUES('message/team/990ba62e-1b71-4519-8747-c17917b09bda',1803988980000,NULL);
INSERT INTO "checkback_notes" VALUES('message/team/26d9ead9-8249-4104-9504-d40a8ee8680a',1803988980000,NULL);
INSERT INTO "checkback_notes" VALUES('message/team/3b4be0a3-5909-496f-b5d5-585f12c614df',1803988980000,NULL);
INSERT INTO "checkback_notes" VALUES('message/team/f6f40545-c7c3-4229-9e21-402666b85efb',1803988980000,NULL);
INSERT INTO "checkback_notes" VALUES('message/team/e10a9a4c-0032-4b6a-8894-d01be34c7219',1803988980000,NULL);
INSERT INTO "checkback_notes" VALUES('message/team/5e62f7e4-239a-4927-a5ba-70ebf76ca32a',1803988980000,NULL);
INSERT INTO "checkback_notes" VALUES('message/team/43b2314a-5dcc-4372-9620-8feb291f167d',1803988980000,NULL);
INSERT INTO "checkback_notes" VALUES('message/team/578bb6b3-1109-4207-b7b5-2be7d2db9b86',1803988980000,NULL);
INSERT INTO "checkback_notes" VALUES('message/team/ce3470d1-b91d-4352-ad72-140902706d86',1803989040000,NULL);
INSERT INTO "checkback_notes" VALUES('held/f2c4cg2hbp/20270302120800/agent_not_allowed',1803989280000,NULL);
INSERT INTO "checkback_notes" VALUES('message/team/212cab15-7d2a-4b84-8bec-6fdeb6245fea',1803989640000,NULL);
INSERT INTO "checkback_notes" VALUES('message/team/35dab6ad-d618-4dcb-aab0-1bce448a9b84',1803989700000,NULL);
CREATE TABLE checkback_outbox (
	position INTEGER NOT NULL, 
	id TEXT NOT NULL, 
	role TEXT NOT NULL, 
	text TEXT NOT NULL, 
	human_initiated BOOLEAN NOT NULL, 
	faults INTEGER NOT NULL, 
	data TEXT NOT NULL, 
	receipt TEXT, 
	first_sent_at BIGINT, 
	thread TEXT NOT NULL, 
	status TEXT NOT NULL, 
	created_at BIGINT NOT NULL, 
	attempts INTEGER NOT NULL, 
	person TEXT, 
	reason TEXT, 
	turn TEXT, 
	next_at BIGINT, 
	finished_at BIGINT, 
	held_under INTEGER, 
	PRIMARY KEY (position)
);
INSERT INTO "checkback_outbox" VALUES(1,'5594aa6b-342f-4d0a-ba5e-4842fab428f7','notice','Your time zone is Europe/Berlin. It is Tue 2027-03-02 13:00 Europe/Berlin.',1,0,'{"reply_to": {}, "ungated": true, "first": true, "last": true}','5594aa6b-342f-4d0a-ba5e-4842fab428f7',1798208841695,'team:dm:ada','done',1803988800000,1,'team:ada',NULL,'62e6e282-e5c1-457c-b8c3-a967b36711eb',NULL,1803988800000,NULL);
INSERT INTO "checkback_outbox" VALUES(2,'0442027a-af1f-495b-bf86-589578df43e4','notice','Your quiet hours are 22:00-07:00 (Europe/Berlin). Follow-ups wait for their end.',1,0,'{"reply_to": {}, "ungated": true, "first": true, "last": true}','0442027a-af1f-495b-bf86-589578df43e4',1798208841736,'team:dm:ada','done',1803988800000,1,'team:ada',NULL,'13167ae8-d9dc-4b37-b628-33811a71a723',NULL,1803988800000,NULL);
INSERT INTO "checkback_outbox" VALUES(3,'9e656acf-0641-469a-8b59-f4e629439f25','agent','Noted.',1,0,'{"reply_to": {}, "first": true, "last": true, "confirms": [], "refused_turn": null}','9e656acf-0641-469a-8b59-f4e629439f25',1798208841863,'team:dm:ada','done',1803988800000,1,'team:ada',NULL,'6a21e5e8-1217-4688-b5d4-97fb212b86b4',NULL,1803988800000,NULL);
INSERT INTO "checkback_outbox" VALUES(4,'9d49a59c-7f1e-4b7e-baf4-fbd32a371bde','agent','Noted.',1,0,'{"reply_to": {}, "first": true, "last": true, "confirms": ["f2u8ac25pz"], "refused_turn": null}','9d49a59c-7f1e-4b7e-baf4-fbd32a371bde',1798208842058,'web:kept','done',1803988800000,1,'web:cleo',NULL,'c39faf42-028e-410f-ba4d-16cee68320eb',NULL,1803988800000,NULL);
INSERT INTO "checkback_outbox" VALUES(5,'60b805e0-d665-4882-8e11-7bff8b32ceee','agent','Noted.',1,0,'{"reply_to": {}, "first": true, "last": true, "confirms": ["f749e4urcc"], "refused_turn": null}','60b805e0-d665-4882-8e11-7bff8b32ceee',1798208842132,'team:ops:done','done',1803988800000,1,'team:ada',NULL,'4fc1c1ea-4f62-4891-ae96-c138f7ee153d',NULL,1803988800000,NULL);
INSERT INTO "checkback_outbox" VALUES(6,'6d41a698-2178-45cc-a5e1-88627cfb2951','agent','Noted.',1,0,'{"reply_to": {}, "first": true, "last": true, "confirms": ["f3g94wuvkr"], "refused_turn": null}','6d41a698-2178-45cc-a5e1-88627cfb2951',1798208842176,'team:ops:done','done',1803988800000,1,'team:ada',NULL,'3a232f55-6ee6-40d0-bb8e-18ecc106508a',NULL,1803988800000,NULL);
INSERT INTO "checkback_outbox" VALUES(7,'2879abd7-5827-4b14-b6ac-eee5a8d106b3','agent','Noted.',1,0,'{"reply_to": {}, "first": true, "last": true, "confirms": ["f2sccy3e7e"], "refused_turn": null}','2879abd7-5827-4b14-b6ac-eee5a8d106b3',1798208842209,'team:ops:archived','done',1803988800000,1,'team:ada',NULL,'e6b3de9c-b875-46fb-b7d4-1aa8330b9342',NULL,1803988800000,NULL);
INSERT INTO "checkback_outbox" VALUES(8,'811a5873-c5a9-4e7e-90d7-05a99a7925a4','agent','Noted.',1,0,'{"reply_to": {}, "first": true, "last": true, "confirms": ["f66g7yv59q"], "refused_turn": null}','811a5873-c5a9-4e7e-90d7-05a99a7925a4',1798208842246,'team:ops:failing','done',1803988800000,1,'team:ada',NULL,'3df58f46-2709-4485-a5e6-c6cf6fd7493c',NULL,1803988800000,NULL);
INSERT INTO "checkback_outbox" VALUES(9,'5a5a17cb-9a70-4c5b-b065-1615f5f30653','notice','Cancelled `f66g7yv59q`: Report.',1,0,'{"reply_to": {}, "ungated": true, "first": true, "last": true}','5a5a17cb-9a70-4c5b-b065-1615f5f30653',1798208842279,'team:ops:failing','done',1803988800000,1,'team:ada',NULL,'865adf9c-9f8f-471d-b49b-877c0c874a96',NULL,1803988800000,NULL);
INSERT INTO "checkback_outbox" VALUES(10,'38ca69cb-80b1-442b-9d16-215518ee166d','notice','Stopped. Nothing was pending. Nothing more is posted here until someone writes.',1,0,'{"reply_to": {}, "ungated": true, "first": true, "last": true}','38ca69cb-80b1-442b-9d16-215518ee166d',1798208842317,'team:ops:failing','done',1803988800000,1,'team:ada',NULL,'43aedfd0-45d8-4b0f-8d6a-c11963747ac8',NULL,1803988800000,NULL);
INSERT INTO "checkback_outbox" VALUES(11,'13fd5009-4452-429b-b7f8-890564b6d031','agent','About: It shipped. (after 4 lines)',0,0,'{"askers": [], "agents": [], "first": true, "last": true, "confirms": [], "refused_turn": null}','13fd5009-4452-429b-b7f8-890564b6d031',1798208842387,'team:ops:done','done',1803988800000,1,NULL,NULL,'1fa77193-d65c-441e-954c-2664b1a16e17',NULL,1803988800000,NULL);
INSERT INTO "checkback_outbox" VALUES(12,'9bbafdcc-6642-430f-b835-ddefb4b2e9ad','notice','Sorry, I could not answer: something went wrong on my side. Please try again.',1,0,'{"reply_to": {}, "first": true, "last": true}','9bbafdcc-6642-430f-b835-ddefb4b2e9ad',1798208842422,'team:ops:failing','done',1803988805000,1,'team:ada',NULL,'fa97b71f-890e-4f7a-9a57-e83551d826ba',NULL,1803988805000,NULL);
INSERT INTO "checkback_outbox" VALUES(13,'79448838-8fbc-4c12-98ec-9ca57f5e124d','agent','About: Report. (after 6 lines)',0,0,'{"askers": ["team:ada"], "agents": ["generalist"], "first": true, "last": true, "confirms": [], "refused_turn": null}','79448838-8fbc-4c12-98ec-9ca57f5e124d',1798208842448,'team:ops:done','done',1803988860000,1,'team:ada',NULL,'3314d505-1d03-438b-955b-f56cdaa3df9e',NULL,1803988860000,NULL);
INSERT INTO "checkback_outbox" VALUES(14,'98ddac59-e931-426f-a550-292e3f7aa00f','agent','About: Report. (after 2 lines)',0,0,'{"askers": ["team:ada"], "agents": ["generalist"], "first": true, "last": true, "confirms": [], "refused_turn": null}',NULL,1798208842448,'team:ops:archived','failed',1803988860000,1,'team:ada','The room is archived','1debfb19-6ab7-4dd5-a21c-8a4249cdeb11',NULL,1803988860000,NULL);
INSERT INTO "checkback_outbox" VALUES(15,'b2dae4c9-608f-4bad-9d5c-802811bf6dd8','agent','Noted.',1,0,'{"reply_to": {}, "first": true, "last": true, "confirms": ["f28vfzyg93"], "refused_turn": null}','b2dae4c9-608f-4bad-9d5c-802811bf6dd8',1798208842504,'team:dm:ada','done',1803988980000,1,'team:ada',NULL,'cb064abb-0216-4078-8291-9cd6e868fde6',NULL,1803988980000,NULL);
INSERT INTO "checkback_outbox" VALUES(16,'dc0e7e63-68f6-40d6-8c89-59a8831f3d40','agent','Noted.',1,0,'{"reply_to": {}, "first": true, "last": true, "confirms": ["f7yq7v6t8k"], "refused_turn": null}','dc0e7e63-68f6-40d6-8c89-59a8831f3d40',1798208842557,'team:ops:far','done',1803988980000,1,'team:ada',NULL,'ab2465aa-59f8-402c-8c52-61037571bc78',NULL,1803988980000,NULL);
INSERT INTO "checkback_outbox" VALUES(17,'2d701c97-aa6b-48f2-bc69-56e49d4c3da2','agent','Noted.',1,0,'{"reply_to": {}, "first": true, "last": true, "confirms": ["f7eh39snwk"], "refused_turn": null}','2d701c97-aa6b-48f2-bc69-56e49d4c3da2',1798208842604,'team:ops:repeats','done',1803988980000,1,'team:ada',NULL,'1a2930bd-f0c3-420b-8a85-588b93f5e747',NULL,1803988980000,NULL);
INSERT INTO "checkback_outbox" VALUES(18,'7114ef60-f77e-49b5-90bf-1be003887cac','agent','Noted.',1,0,'{"reply_to": {}, "first": true, "last": true, "confirms": ["f9wgzmfhhx"], "refused_turn": null}','7114ef60-f77e-49b5-90bf-1be003887cac',1798208842652,'team:ops:repeats','done',1803988980000,1,'team:ada',NULL,'dbf832d4-85fb-4ca6-9c45-aa142fe46300',NULL,1803988980000,NULL);
INSERT INTO "checkback_outbox" VALUES(19,'d34c75e8-ab3b-488f-9043-9e9a3f7367c1','agent','Noted.',1,0,'{"reply_to": {}, "first": true, "last": true, "confirms": ["f9bfrcjzfr"], "refused_turn": null}','d34c75e8-ab3b-488f-9043-9e9a3f7367c1',1798208842719,'team:ops:check','done',1803988980000,1,'team:ada',NULL,'3ae5106b-81f6-4dc5-a1ab-85a9746b81b5',NULL,1803988980000,NULL);
INSERT INTO "checkback_outbox" VALUES(20,'3655a0fc-714c-4503-9477-dd660c8c15f3','agent','Noted.',1,0,'{"reply_to": {}, "first": true, "last": true, "confirms": ["f44qgu9xc5"], "refused_turn": null}','3655a0fc-714c-4503-9477-dd660c8c15f3',1798208842798,'team:ops:event','done',1803988980000,1,'team:ada',NULL,'8c6dc30c-10a1-4dcf-9fc5-9dd2e51101e0',NULL,1803988980000,NULL);
INSERT INTO "checkback_outbox" VALUES(21,'0d75bd9b-5c42-46a6-9bf8-d132edc6a7df','notice','Paused until Tue 2027-03-02 15:03 Europe/Berlin. Follow-ups still run, but post nothing here.',1,0,'{"reply_to": {}, "ungated": true, "first": true, "last": true}','0d75bd9b-5c42-46a6-9bf8-d132edc6a7df',1798208842828,'team:ops:paused','done',1803988980000,1,'team:ada',NULL,'4f236b4d-f6f2-4c47-8a28-44b0bff87ffa',NULL,1803988980000,NULL);
INSERT INTO "checkback_outbox" VALUES(22,'40ce771d-fd77-42df-8963-89279edd4547','agent','Noted.',1,0,'{"reply_to": {}, "first": true, "last": true, "confirms": ["f744d6jext"], "refused_turn": null}','40ce771d-fd77-42df-8963-89279edd4547',1798208842846,'team:ops:busy','done',1803988980000,1,'team:ada',NULL,'b6aa9705-60a5-4346-801c-f4e9d860f673',NULL,1803988980000,NULL);
INSERT INTO "checkback_outbox" VALUES(23,'26125db6-c995-46a4-a203-18e715076b75','agent','Noted.',1,0,'{"reply_to": {}, "first": true, "last": true, "confirms": ["f9v86b629z"], "refused_turn": null}','26125db6-c995-46a4-a203-18e715076b75',1798208842861,'team:ops:silent','done',1803988980000,1,'team:ada',NULL,'dc0b9150-d8fd-4df2-aac0-ec5d6a863df0',NULL,1803988980000,NULL);
INSERT INTO "checkback_outbox" VALUES(24,'fbdd87c7-f295-4b9e-8f5f-2109c7468c0a','agent','Noted.',1,0,'{"reply_to": {}, "first": true, "last": true, "confirms": ["f7ejmm4nzc"], "refused_turn": null}','fbdd87c7-f295-4b9e-8f5f-2109c7468c0a',1798208842877,'team:support:busy','done',1803988980000,1,'team:ada',NULL,'77db4d96-534d-414a-9f14-47022cea7123',NULL,1803988980000,NULL);
INSERT INTO "checkback_outbox" VALUES(25,'07d37b4d-d917-4667-bf3e-e7d5fcee1954','agent','Noted.',1,0,'{"reply_to": {}, "first": true, "last": true, "confirms": ["f3ds2h8bkf"], "refused_turn": null}','07d37b4d-d917-4667-bf3e-e7d5fcee1954',1798208842893,'team:closed:busy','done',1803988980000,1,'team:ada',NULL,'97f642fd-8f77-498c-8c26-3021bdb81c4b',NULL,1803988980000,NULL);
INSERT INTO "checkback_outbox" VALUES(26,'dc85494d-9ded-4755-8ba4-18bc0a79e6af','agent','Noted.',1,0,'{"reply_to": {}, "first": true, "last": true, "confirms": ["f24mdsdzsq"], "refused_turn": null}','dc85494d-9ded-4755-8ba4-18bc0a79e6af',1798208842914,'team:dm:busy','done',1803988980000,1,'team:ada',NULL,'09e94a56-09d6-41d7-bc7e-41cc642ceaf9',NULL,1803988980000,NULL);
INSERT INTO "checkback_outbox" VALUES(27,'df8a1b19-1399-4064-b71e-758ea66ddd84','agent','Noted.',1,0,'{"reply_to": {}, "first": true, "last": true, "confirms": ["f2c4cg2hbp"], "refused_turn": null}','df8a1b19-1399-4064-b71e-758ea66ddd84',1798208842938,'team:support:1','done',1803988980000,1,'team:ada',NULL,'57cc7cf9-7aed-42fd-bc8a-8da369814016',NULL,1803988980000,NULL);
INSERT INTO "checkback_outbox" VALUES(28,'8cfe5810-9653-4dd2-a682-13dd67f254da','agent','Noted.',1,0,'{"reply_to": {}, "first": true, "last": true, "confirms": ["f3hjv3fqgn"], "refused_turn": null}','8cfe5810-9653-4dd2-a682-13dd67f254da',1798208842956,'team:closed:1','done',1803988980000,1,'team:ada',NULL,'a1ed9d37-3539-4c6c-98f4-6a1562f84a5e',NULL,1803988980000,NULL);
INSERT INTO "checkback_outbox" VALUES(29,'202aae32-c13a-4a75-adb3-c6608193945c','agent','Noted.',1,0,'{"reply_to": {}, "first": true, "last": true, "confirms": ["f3gxb94gwe"], "refused_turn": null}','202aae32-c13a-4a75-adb3-c6608193945c',1798208842974,'team:ops:killed','done',1803988980000,1,'team:ada',NULL,'99e7701e-ed1f-417f-9349-e065e1a6a841',NULL,1803988980000,NULL);
INSERT INTO "checkback_outbox" VALUES(30,'41c28c52-8673-42d5-b3d2-997f82ec88ff','agent','About: Report. (after 2 lines)',0,0,'{"askers": ["team:ada"], "agents": ["generalist"], "first": true, "last": true, "confirms": [], "refused_turn": null}',NULL,1798208843003,'team:ops:busy','pending',1803989040000,2,'team:ada','busy','3e4ce08b-b064-45d3-b4d9-bd26f2a6d01a',1803990240000,NULL,NULL);
INSERT INTO "checkback_outbox" VALUES(31,'8a4da77f-3b9b-43a2-8596-89ab2346ecdf','agent','About: Report. (after 2 lines)',0,0,'{"askers": ["team:ada"], "agents": ["generalist"], "first": true, "last": true, "confirms": [], "refused_turn": null}',NULL,1798208843003,'team:ops:silent','running',1803989040000,1,'team:ada','no answer','cec71afd-3637-4398-992e-a5fb481be77c',1803989040000,NULL,NULL);
INSERT INTO "checkback_outbox" VALUES(32,'ceb3b533-0389-458a-b4ed-199c2f8e6aee','agent','About: Report. (after 2 lines)',0,0,'{"askers": ["team:ada"], "agents": ["support"], "first": true, "last": true, "confirms": [], "refused_turn": null}',NULL,1798208843003,'team:support:busy','held',1803989040000,0,'team:ada','agent_not_allowed','beacfd25-3b05-4c90-a383-e96701cb6ba3',NULL,NULL,2);
INSERT INTO "checkback_outbox" VALUES(33,'99830138-3f01-4c02-a2ad-185779caa1b4','agent','About: Report. (after 2 lines)',0,0,'{"askers": ["team:ada"], "agents": ["generalist"], "first": true, "last": true, "confirms": [], "refused_turn": null}',NULL,1798208843003,'team:closed:busy','blocked',1803989040000,1,'team:ada','destination_not_allowed','c8db0fae-1662-496c-9b1a-aee0953d6f85',NULL,1803989640000,NULL);
INSERT INTO "checkback_outbox" VALUES(34,'68c16af6-bbf0-4dbf-8364-25e650737951','agent','About: Report. (after 2 lines)',0,0,'{"askers": ["team:ada"], "agents": ["generalist"], "first": true, "last": true, "confirms": [], "refused_turn": null}',NULL,1798208843003,'team:dm:busy','cancelled',1803989040000,1,'team:ada','follow_up_changed','2fecd27e-f3ce-47ad-8492-c3ea72ac45e3',NULL,1803989040000,NULL);
INSERT INTO "checkback_outbox" VALUES(35,'3d5ffb25-8122-4edf-9903-c3417a1f439a','notice','Cancelled `f24mdsdzsq`: Report.',1,0,'{"reply_to": {}, "ungated": true, "first": true, "last": true}','3d5ffb25-8122-4edf-9903-c3417a1f439a',1798208843025,'team:dm:busy','done',1803989040000,1,'team:ada',NULL,'fb23bfc8-e269-4927-bc28-a3d78c7a0661',NULL,1803989040000,NULL);
INSERT INTO "checkback_outbox" VALUES(36,'1c6a0dd8-20bc-4672-85d5-a15453b3a5dc','notice','Today''s budget is spent, so this waits until tomorrow or until an admin raises it.',1,0,'{"reply_to": {}, "first": true, "last": true}','1c6a0dd8-20bc-4672-85d5-a15453b3a5dc',1798208843110,'team:ops:costly','done',1803989640000,1,'team:ada',NULL,'4edc660a-f02d-4a4c-82ba-e903d62f47c2',NULL,1803989640000,NULL);
INSERT INTO "checkback_outbox" VALUES(37,'f4a84781-39fe-4961-9edd-ade68f79a187','notice','Today''s budget is spent, so this waits until tomorrow or until an admin raises it.',0,0,'{"askers": [], "agents": [], "first": true, "last": true}','f4a84781-39fe-4961-9edd-ade68f79a187',1798208843121,'team:ops:capped','done',1803989640000,1,NULL,NULL,'5c19f5a7-20bc-4275-bf0e-f6f720f30e5f',NULL,1803989640000,NULL);
INSERT INTO "checkback_outbox" VALUES(38,'4a49c334-da6d-474a-b00a-1189e206b1e6','cleanup','60b805e0-d665-4882-8e11-7bff8b32ceee',1,0,'{}',NULL,NULL,'team:ops:done','pending',1803989700000,0,NULL,NULL,NULL,1803989700000,NULL,NULL);
CREATE TABLE checkback_passes (
	digest TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	person TEXT NOT NULL, 
	name TEXT NOT NULL, 
	admin BOOLEAN NOT NULL, 
	expires_at BIGINT NOT NULL, 
	PRIMARY KEY (digest)
);
INSERT INTO "checkback_passes" VALUES('3fdaecfa303bea110b7f954aedb6a2590607caece5a897e2b8d960cb0cc75a1a','invite','web:cleo','Cleo',0,4951808842083);
INSERT INTO "checkback_passes" VALUES('080927be01dbfc061a0c11e62568b01e4a7ff83e311467d4f253cc9dc1aad1b8','session','web:cleo','Cleo',0,4951808842091);
CREATE TABLE checkback_people (
	id TEXT NOT NULL, 
	timezone TEXT, 
	quiet_hours TEXT, 
	private_thread TEXT, 
	forgotten_at BIGINT, 
	PRIMARY KEY (id)
);
INSERT INTO "checkback_people" VALUES('team:ada','Europe/Berlin','22:00-07:00','team:ops:unanswered',NULL);
INSERT INTO "checkback_people" VALUES('team:ben',NULL,NULL,NULL,1803988800000);
INSERT INTO "checkback_people" VALUES('web:cleo',NULL,NULL,'web:kept',NULL);
CREATE TABLE checkback_records (
	collection TEXT NOT NULL, 
	id TEXT NOT NULL, 
	value TEXT NOT NULL, 
	owner TEXT, 
	PRIMARY KEY (collection, id)
);
INSERT INTO "checkback_records" VALUES('loans','Zoë’s 🔑','{"item": "Zo\u00eb\u2019s \ud83d\udd11", "days": 3}','team:ada');
INSERT INTO "checkback_records" VALUES('settings','greeting','{"text": "it''s \\ \"quoted\"\n\u0000"}',NULL);
CREATE TABLE checkback_shown (
	position INTEGER NOT NULL, 
	thread TEXT NOT NULL, 
	id TEXT NOT NULL, 
	role TEXT NOT NULL, 
	text TEXT NOT NULL, 
	human_initiated BOOLEAN NOT NULL, 
	created_at BIGINT NOT NULL, 
	person TEXT, 
	PRIMARY KEY (position)
);
INSERT INTO "checkback_shown" VALUES(1,'web:kept','bc17bbe9-48a7-4834-8183-73f70431728d','person','{"tool": "schedule_follow_up", "instruction": "Gr\u00fc\u00dfe, \u4e16\u754c", "delay_minutes": 90, "post_as_is": true}',1,1803988800000,'web:cleo');
INSERT INTO "checkback_shown" VALUES(2,'web:kept','9d49a59c-7f1e-4b7e-baf4-fbd32a371bde','agent','Noted.

⏰ Tue 2027-03-02 13:30 UTC · `f2u8ac25pz`',1,1803988800000,'web:cleo');
CREATE TABLE checkback_spend (
	account TEXT NOT NULL, 
	microdollars BIGINT NOT NULL, 
	tokens BIGINT NOT NULL, 
	requests BIGINT NOT NULL, 
	updated_at BIGINT NOT NULL, 
	PRIMARY KEY (account)
);
INSERT INTO "checkback_spend" VALUES('day/2027-03-02',340000,3400,34,1803989700000);
INSERT INTO "checkback_spend" VALUES('day/2027-03-02/agent/generalist',310000,3100,31,1803989700000);
INSERT INTO "checkback_spend" VALUES('settled/day/2027-03-02',340000,3400,34,1803989700000);
INSERT INTO "checkback_spend" VALUES('day/2027-03-02/unprompted',100000,1000,10,1803989700000);
INSERT INTO "checkback_spend" VALUES('thread/team:ops:done/20270302T120000.000000',30000,300,3,1803988920000);
INSERT INTO "checkback_spend" VALUES('settled/day/2027-03-02/unprompted',100000,1000,10,1803989700000);
INSERT INTO "checkback_spend" VALUES('thread/team:ops:archived/20270302T120000.000000',10000,100,1,1803988860000);
INSERT INTO "checkback_spend" VALUES('day/2027-03-02/agent/support',30000,300,3,1803989040000);
INSERT INTO "checkback_spend" VALUES('thread/team:closed:busy/20270302T120300.000000',10000,100,1,1803989040000);
INSERT INTO "checkback_spend" VALUES('thread/team:dm:busy/20270302T120300.000000',10000,100,1,1803989040000);
INSERT INTO "checkback_spend" VALUES('thread/team:ops:busy/20270302T120300.000000',10000,100,1,1803989040000);
INSERT INTO "checkback_spend" VALUES('thread/team:ops:silent/20270302T120300.000000',10000,100,1,1803989040000);
INSERT INTO "checkback_spend" VALUES('thread/team:support:busy/20270302T120300.000000',10000,100,1,1803989040000);
INSERT INTO "checkback_spend" VALUES('thread/team:ops:capped/20270302T121400.000000',0,0,0,1803989640000);
INSERT INTO "checkback_spend" VALUES('thread/team:ops:killed/20270302T120300.000000',10000,100,1,1803989700000);
CREATE TABLE checkback_state (
	name TEXT NOT NULL, 
	version INTEGER NOT NULL, 
	value TEXT NOT NULL, 
	PRIMARY KEY (name)
);
INSERT INTO "checkback_state" VALUES('mode',1,'{"served": true}');
INSERT INTO "checkback_state" VALUES('policy',2,'{"enabled": true, "allowed_destinations": ["web", "team:dm", "team:ops", "team:support"], "quiet_hours": "01:00-02:00", "max_dollars_per_turn": 5.0, "max_dollars_per_day": 3.0, "allowed_agent_ids": ["generalist"]}');
CREATE TABLE checkback_threads (
	id TEXT NOT NULL, 
	channel TEXT NOT NULL, 
	title TEXT NOT NULL, 
	created_at BIGINT NOT NULL, 
	version INTEGER NOT NULL, 
	stops INTEGER NOT NULL, 
	crashes INTEGER NOT NULL, 
	last_entry INTEGER NOT NULL, 
	unprompted_turns INTEGER NOT NULL, 
	confidential BOOLEAN NOT NULL, 
	yielded BOOLEAN NOT NULL, 
	stopped BOOLEAN NOT NULL, 
	channel_state TEXT NOT NULL, 
	destination TEXT, 
	owner TEXT, 
	timezone TEXT, 
	last_notice TEXT, 
	person_wrote_at BIGINT, 
	notified_at BIGINT, 
	paused_at BIGINT, 
	paused_until BIGINT, 
	message_at BIGINT, 
	wake_at BIGINT, 
	send_at BIGINT, 
	turn_token TEXT, 
	send_token TEXT, 
	turn_until BIGINT, 
	send_until BIGINT, 
	read_up_to BIGINT, 
	PRIMARY KEY (id)
);
INSERT INTO "checkback_threads" VALUES('team:dm:ada','team','timezone Europe/Berlin',1803988800000,0,0,0,4,0,1,0,0,'{}','team:dm','team:ada',NULL,NULL,1803988980000,NULL,NULL,NULL,NULL,1804053600000,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "checkback_threads" VALUES('team:dm:ben','team','',1803988800000,0,1,0,2,0,1,0,0,'{}','team:dm','team:ben',NULL,NULL,1803988800000,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "checkback_threads" VALUES('web:kept','web','{"tool": "schedule_follow_up", "instruction": "Gr\u00fc\u00dfe, \u4e16\u754c", …',1803988800000,0,0,0,2,0,1,0,0,'{}','web','web:cleo',NULL,NULL,1803988800000,NULL,NULL,NULL,NULL,1803994200000,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "checkback_threads" VALUES('team:ops:done','team','{"tool": "schedule_follow_up", "instruction": "Report.", "delay_minutes": 1}',1803988800000,0,0,0,9,3,0,0,0,'{}','team:ops','team:ada',NULL,NULL,1803988800000,1803988800000,NULL,NULL,NULL,NULL,1803989700000,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "checkback_threads" VALUES('team:ops:archived','team','{"tool": "schedule_follow_up", "instruction": "Report.", "delay_minutes": 1}',1803988800000,0,0,0,4,1,0,0,0,'{}','team:ops','team:ada',NULL,NULL,1803988800000,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "checkback_threads" VALUES('team:ops:failing','team','{"tool": "schedule_follow_up", "instruction": "Report.", "delay_minutes": 60}',1803988800000,3,1,0,4,0,0,0,0,'{}','team:ops','team:ada',NULL,NULL,1803988800000,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "checkback_threads" VALUES('team:elsewhere:1','team','',1803988800000,0,0,0,0,0,0,0,0,'{}','team:elsewhere',NULL,NULL,NULL,NULL,1803988800000,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "checkback_threads" VALUES('team:ops:far','team','{"tool": "schedule_follow_up", "instruction": "Renew the lease.", "run_at": "20…',1803988980000,0,0,0,2,0,0,0,0,'{}','team:ops','team:ada',NULL,NULL,1803988980000,NULL,NULL,NULL,NULL,1806580980000,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "checkback_threads" VALUES('team:ops:repeats','team','{"tool": "schedule_follow_up", "instruction": "Twice a day.", "every_minutes": …',1803988980000,0,0,0,4,0,0,0,0,'{}','team:ops','team:ada',NULL,NULL,1803988980000,NULL,NULL,NULL,NULL,1804053600000,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "checkback_threads" VALUES('team:ops:check','team','{"tool": "watch", "instruction": "Built.", "check": "build", "contains": "succe…',1803988980000,0,0,0,2,0,0,0,0,'{}','team:ops','team:ada',NULL,NULL,1803988980000,NULL,NULL,NULL,NULL,1804075380000,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "checkback_threads" VALUES('team:ops:event','team','{"tool": "watch", "instruction": "Deployed.", "event": "deploy", "contains": "a…',1803988980000,0,0,0,2,0,0,0,0,'{}','team:ops','team:ada',NULL,NULL,1803988980000,NULL,NULL,NULL,NULL,1804075380000,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "checkback_threads" VALUES('team:ops:code','team','',1803988980000,0,0,0,0,0,0,0,0,'{}','team:ops',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,1803996180000,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "checkback_threads" VALUES('team:ops:paused','team','pause 2h',1803988980000,1,0,0,0,0,1,0,0,'{}',NULL,'team:ada',NULL,NULL,1803988980000,NULL,1803988980000,1803996180000,NULL,1803996180000,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "checkback_threads" VALUES('team:ops:busy','team','{"tool": "schedule_follow_up", "instruction": "Report.", "delay_minutes": 1}',1803988980000,0,0,0,4,1,0,0,0,'{}','team:ops','team:ada',NULL,NULL,1803988980000,NULL,NULL,NULL,NULL,NULL,1803990240000,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "checkback_threads" VALUES('team:ops:silent','team','{"tool": "schedule_follow_up", "instruction": "Report.", "delay_minutes": 1}',1803988980000,0,0,0,4,1,0,0,0,'{}','team:ops','team:ada',NULL,NULL,1803988980000,NULL,NULL,NULL,NULL,NULL,1803989040000,NULL,NULL,NULL,1,NULL);
INSERT INTO "checkback_threads" VALUES('team:support:busy','team','{"tool": "schedule_follow_up", "instruction": "Report.", "delay_minutes": 1}',1803988980000,0,0,0,4,1,0,0,0,'{}','team:support','team:ada',NULL,NULL,1803988980000,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "checkback_threads" VALUES('team:closed:busy','team','{"tool": "schedule_follow_up", "instruction": "Report.", "delay_minutes": 1}',1803988980000,0,0,0,4,1,0,0,0,'{}','team:closed','team:ada',NULL,NULL,1803988980000,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "checkback_threads" VALUES('team:dm:busy','team','{"tool": "schedule_follow_up", "instruction": "Report.", "delay_minutes": 1}',1803988980000,1,0,0,4,0,1,0,0,'{}','team:dm','team:ada',NULL,NULL,1803989040000,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "checkback_threads" VALUES('team:support:1','team','{"tool": "schedule_follow_up", "instruction": "Report.", "delay_minutes": 5}',1803988980000,0,0,0,2,0,0,0,0,'{}','team:support','team:ada',NULL,NULL,1803988980000,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "checkback_threads" VALUES('team:closed:1','team','{"tool": "schedule_follow_up", "instruction": "Report.", "delay_minutes": 5}',1803988980000,0,0,0,2,0,0,0,0,'{}','team:closed','team:ada',NULL,NULL,1803988980000,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "checkback_threads" VALUES('team:ops:killed','team','{"tool": "schedule_follow_up", "instruction": "This will hang.", "delay_minutes…',1803988980000,0,0,0,2,0,0,0,0,'{}','team:ops','team:ada',NULL,NULL,1803988980000,NULL,NULL,NULL,NULL,1803989700000,NULL,'80a2d414fc3e6c60',NULL,1,NULL,NULL);
INSERT INTO "checkback_threads" VALUES('team:ops:costly','team','Something costly.',1803989640000,0,0,0,1,0,0,0,0,'{}','team:ops','team:ada',NULL,'daily_cap',1803989640000,NULL,NULL,NULL,NULL,1803990540000,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "checkback_threads" VALUES('team:ops:capped','team','',1803989640000,0,0,0,1,0,0,0,0,'{}','team:ops',NULL,NULL,'daily_cap',NULL,1803989640000,NULL,NULL,NULL,1803990540000,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "checkback_threads" VALUES('team:ops:unanswered','team','Are you there?',1803989700000,0,0,0,0,0,1,0,0,'{}',NULL,'team:ada',NULL,NULL,1803989700000,NULL,NULL,NULL,1803989700000,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "checkback_threads" VALUES('team:ops:notified','team','',1803989700000,0,0,0,0,0,1,0,0,'{}',NULL,NULL,NULL,NULL,NULL,1803989700000,NULL,NULL,NULL,1803989700000,NULL,NULL,NULL,NULL,NULL,NULL);
CREATE TABLE checkback_transcript (
	thread TEXT NOT NULL, 
	number INTEGER NOT NULL, 
	source TEXT NOT NULL, 
	text TEXT NOT NULL, 
	name TEXT NOT NULL, 
	note TEXT NOT NULL, 
	data TEXT NOT NULL, 
	created_at BIGINT NOT NULL, 
	times INTEGER NOT NULL, 
	person TEXT, 
	turn TEXT, 
	PRIMARY KEY (thread, number)
);
INSERT INTO "checkback_transcript" VALUES('team:dm:ada',1,'person','{"tool": "keep", "name": "Zoë’s 🔑"}','ada','','',1803988800000,1,'team:ada','6a21e5e8-1217-4688-b5d4-97fb212b86b4');
INSERT INTO "checkback_transcript" VALUES('team:dm:ada',2,'agent','Noted.','','','',1803988800000,1,'team:ada','6a21e5e8-1217-4688-b5d4-97fb212b86b4');
INSERT INTO "checkback_transcript" VALUES('web:kept',1,'person','{"tool": "schedule_follow_up", "instruction": "Gr\u00fc\u00dfe, \u4e16\u754c", "delay_minutes": 90, "post_as_is": true}','cleo','','',1803988800000,1,'web:cleo','c39faf42-028e-410f-ba4d-16cee68320eb');
INSERT INTO "checkback_transcript" VALUES('web:kept',2,'agent','Noted.','','','',1803988800000,1,'web:cleo','c39faf42-028e-410f-ba4d-16cee68320eb');
INSERT INTO "checkback_transcript" VALUES('team:ops:done',1,'person','{"tool": "schedule_follow_up", "instruction": "Report.", "delay_minutes": 1}','ada','','',1803988800000,1,'team:ada','4fc1c1ea-4f62-4891-ae96-c138f7ee153d');
INSERT INTO "checkback_transcript" VALUES('team:ops:done',2,'agent','Noted.','','','',1803988800000,1,'team:ada','4fc1c1ea-4f62-4891-ae96-c138f7ee153d');
INSERT INTO "checkback_transcript" VALUES('team:ops:done',3,'person','{"tool": "schedule_follow_up", "instruction": "Look quietly.", "delay_minutes": 2, "only_if_news": true}','ada','','',1803988800000,1,'team:ada','3a232f55-6ee6-40d0-bb8e-18ecc106508a');
INSERT INTO "checkback_transcript" VALUES('team:ops:done',4,'agent','Noted.','','','',1803988800000,1,'team:ada','3a232f55-6ee6-40d0-bb8e-18ecc106508a');
INSERT INTO "checkback_transcript" VALUES('team:ops:archived',1,'person','{"tool": "schedule_follow_up", "instruction": "Report.", "delay_minutes": 1}','ada','','',1803988800000,1,'team:ada','e6b3de9c-b875-46fb-b7d4-1aa8330b9342');
INSERT INTO "checkback_transcript" VALUES('team:ops:archived',2,'agent','Noted.','','','',1803988800000,1,'team:ada','e6b3de9c-b875-46fb-b7d4-1aa8330b9342');
INSERT INTO "checkback_transcript" VALUES('team:ops:failing',1,'person','{"tool": "schedule_follow_up", "instruction": "Report.", "delay_minutes": 60}','ada','','',1803988800000,1,'team:ada','3df58f46-2709-4485-a5e6-c6cf6fd7493c');
INSERT INTO "checkback_transcript" VALUES('team:ops:failing',2,'agent','Noted.','','','',1803988800000,1,'team:ada','3df58f46-2709-4485-a5e6-c6cf6fd7493c');
INSERT INTO "checkback_transcript" VALUES('team:ops:done',5,'notification','It shipped.','warehouse','','',1803988800000,1,NULL,'1fa77193-d65c-441e-954c-2664b1a16e17');
INSERT INTO "checkback_transcript" VALUES('team:ops:done',6,'agent','About: It shipped. (after 4 lines)','','','',1803988800000,1,NULL,'1fa77193-d65c-441e-954c-2664b1a16e17');
INSERT INTO "checkback_transcript" VALUES('team:ops:failing',3,'person','Please crash.','ada','','',1803988800000,1,'team:ada',NULL);
INSERT INTO "checkback_transcript" VALUES('team:ops:failing',4,'notice','Sorry, I could not answer: something went wrong on my side. Please try again.','','','',1803988805000,1,'team:ada','fa97b71f-890e-4f7a-9a57-e83551d826ba');
INSERT INTO "checkback_transcript" VALUES('team:ops:done',7,'follow_up','Report.','f749e4urcc','','',1803988860000,1,'team:ada','3314d505-1d03-438b-955b-f56cdaa3df9e');
INSERT INTO "checkback_transcript" VALUES('team:ops:done',8,'agent','About: Report. (after 6 lines)','','','',1803988860000,1,'team:ada','3314d505-1d03-438b-955b-f56cdaa3df9e');
INSERT INTO "checkback_transcript" VALUES('team:ops:archived',3,'follow_up','Report.','f2sccy3e7e','','',1803988860000,1,'team:ada','1debfb19-6ab7-4dd5-a21c-8a4249cdeb11');
INSERT INTO "checkback_transcript" VALUES('team:ops:archived',4,'unsent','About: Report. (after 2 lines)','','','',1803988860000,1,'team:ada','1debfb19-6ab7-4dd5-a21c-8a4249cdeb11');
INSERT INTO "checkback_transcript" VALUES('team:ops:done',9,'silence','No news.','','','',1803988920000,1,'team:ada',NULL);
INSERT INTO "checkback_transcript" VALUES('team:dm:ada',3,'person','{"tool": "schedule_follow_up", "instruction": "Private.", "delay_minutes": 660, "key": "night"}','ada','','',1803988980000,1,'team:ada','cb064abb-0216-4078-8291-9cd6e868fde6');
INSERT INTO "checkback_transcript" VALUES('team:dm:ada',4,'agent','Noted.','','','',1803988980000,1,'team:ada','cb064abb-0216-4078-8291-9cd6e868fde6');
INSERT INTO "checkback_transcript" VALUES('team:ops:far',1,'person','{"tool": "schedule_follow_up", "instruction": "Renew the lease.", "run_at": "2027-06-01 09:00"}','ada','','',1803988980000,1,'team:ada','ab2465aa-59f8-402c-8c52-61037571bc78');
INSERT INTO "checkback_transcript" VALUES('team:ops:far',2,'agent','Noted.','','','',1803988980000,1,'team:ada','ab2465aa-59f8-402c-8c52-61037571bc78');
INSERT INTO "checkback_transcript" VALUES('team:ops:repeats',1,'person','{"tool": "schedule_follow_up", "instruction": "Twice a day.", "every_minutes": 720, "until": "2d"}','ada','','',1803988980000,1,'team:ada','1a2930bd-f0c3-420b-8a85-588b93f5e747');
INSERT INTO "checkback_transcript" VALUES('team:ops:repeats',2,'agent','Noted.','','','',1803988980000,1,'team:ada','1a2930bd-f0c3-420b-8a85-588b93f5e747');
INSERT INTO "checkback_transcript" VALUES('team:ops:repeats',3,'person','{"tool": "schedule_follow_up", "instruction": "Stand-up.", "cron": "0 9 * * 1-5", "post_as_is": true}','ada','','',1803988980000,1,'team:ada','dbf832d4-85fb-4ca6-9c45-aa142fe46300');
INSERT INTO "checkback_transcript" VALUES('team:ops:repeats',4,'agent','Noted.','','','',1803988980000,1,'team:ada','dbf832d4-85fb-4ca6-9c45-aa142fe46300');
INSERT INTO "checkback_transcript" VALUES('team:ops:check',1,'person','{"tool": "watch", "instruction": "Built.", "check": "build", "contains": "succeeded"}','ada','','',1803988980000,1,'team:ada','3ae5106b-81f6-4dc5-a1ab-85a9746b81b5');
INSERT INTO "checkback_transcript" VALUES('team:ops:check',2,'agent','Noted.','','','',1803988980000,1,'team:ada','3ae5106b-81f6-4dc5-a1ab-85a9746b81b5');
INSERT INTO "checkback_transcript" VALUES('team:ops:event',1,'person','{"tool": "watch", "instruction": "Deployed.", "event": "deploy", "contains": "api"}','ada','','',1803988980000,1,'team:ada','8c6dc30c-10a1-4dcf-9fc5-9dd2e51101e0');
INSERT INTO "checkback_transcript" VALUES('team:ops:event',2,'agent','Noted.','','','',1803988980000,1,'team:ada','8c6dc30c-10a1-4dcf-9fc5-9dd2e51101e0');
INSERT INTO "checkback_transcript" VALUES('team:ops:busy',1,'person','{"tool": "schedule_follow_up", "instruction": "Report.", "delay_minutes": 1}','ada','','',1803988980000,1,'team:ada','b6aa9705-60a5-4346-801c-f4e9d860f673');
INSERT INTO "checkback_transcript" VALUES('team:ops:busy',2,'agent','Noted.','','','',1803988980000,1,'team:ada','b6aa9705-60a5-4346-801c-f4e9d860f673');
INSERT INTO "checkback_transcript" VALUES('team:ops:silent',1,'person','{"tool": "schedule_follow_up", "instruction": "Report.", "delay_minutes": 1}','ada','','',1803988980000,1,'team:ada','dc0b9150-d8fd-4df2-aac0-ec5d6a863df0');
INSERT INTO "checkback_transcript" VALUES('team:ops:silent',2,'agent','Noted.','','','',1803988980000,1,'team:ada','dc0b9150-d8fd-4df2-aac0-ec5d6a863df0');
INSERT INTO "checkback_transcript" VALUES('team:support:busy',1,'person','{"tool": "schedule_follow_up", "instruction": "Report.", "delay_minutes": 1}','ada','','',1803988980000,1,'team:ada','77db4d96-534d-414a-9f14-47022cea7123');
INSERT INTO "checkback_transcript" VALUES('team:support:busy',2,'agent','Noted.','','','',1803988980000,1,'team:ada','77db4d96-534d-414a-9f14-47022cea7123');
INSERT INTO "checkback_transcript" VALUES('team:closed:busy',1,'person','{"tool": "schedule_follow_up", "instruction": "Report.", "delay_minutes": 1}','ada','','',1803988980000,1,'team:ada','97f642fd-8f77-498c-8c26-3021bdb81c4b');
INSERT INTO "checkback_transcript" VALUES('team:closed:busy',2,'agent','Noted.','','','',1803988980000,1,'team:ada','97f642fd-8f77-498c-8c26-3021bdb81c4b');
INSERT INTO "checkback_transcript" VALUES('team:dm:busy',1,'person','{"tool": "schedule_follow_up", "instruction": "Report.", "delay_minutes": 1}','ada','','',1803988980000,1,'team:ada','09e94a56-09d6-41d7-bc7e-41cc642ceaf9');
INSERT INTO "checkback_transcript" VALUES('team:dm:busy',2,'agent','Noted.','','','',1803988980000,1,'team:ada','09e94a56-09d6-41d7-bc7e-41cc642ceaf9');
INSERT INTO "checkback_transcript" VALUES('team:support:1',1,'person','{"tool": "schedule_follow_up", "instruction": "Report.", "delay_minutes": 5}','ada','','',1803988980000,1,'team:ada','57cc7cf9-7aed-42fd-bc8a-8da369814016');
INSERT INTO "checkback_transcript" VALUES('team:support:1',2,'agent','Noted.','','','',1803988980000,1,'team:ada','57cc7cf9-7aed-42fd-bc8a-8da369814016');
INSERT INTO "checkback_transcript" VALUES('team:closed:1',1,'person','{"tool": "schedule_follow_up", "instruction": "Report.", "delay_minutes": 5}','ada','','',1803988980000,1,'team:ada','a1ed9d37-3539-4c6c-98f4-6a1562f84a5e');
INSERT INTO "checkback_transcript" VALUES('team:closed:1',2,'agent','Noted.','','','',1803988980000,1,'team:ada','a1ed9d37-3539-4c6c-98f4-6a1562f84a5e');
INSERT INTO "checkback_transcript" VALUES('team:ops:killed',1,'person','{"tool": "schedule_follow_up", "instruction": "This will hang.", "delay_minutes": 12}','ada','','',1803988980000,1,'team:ada','99e7701e-ed1f-417f-9349-e065e1a6a841');
INSERT INTO "checkback_transcript" VALUES('team:ops:killed',2,'agent','Noted.','','','',1803988980000,1,'team:ada','99e7701e-ed1f-417f-9349-e065e1a6a841');
INSERT INTO "checkback_transcript" VALUES('team:ops:busy',3,'follow_up','Report.','f744d6jext','','',1803989040000,1,'team:ada','3e4ce08b-b064-45d3-b4d9-bd26f2a6d01a');
INSERT INTO "checkback_transcript" VALUES('team:ops:busy',4,'agent','About: Report. (after 2 lines)','','','',1803989040000,1,'team:ada','3e4ce08b-b064-45d3-b4d9-bd26f2a6d01a');
INSERT INTO "checkback_transcript" VALUES('team:ops:silent',3,'follow_up','Report.','f9v86b629z','','',1803989040000,1,'team:ada','cec71afd-3637-4398-992e-a5fb481be77c');
INSERT INTO "checkback_transcript" VALUES('team:ops:silent',4,'agent','About: Report. (after 2 lines)','','','',1803989040000,1,'team:ada','cec71afd-3637-4398-992e-a5fb481be77c');
INSERT INTO "checkback_transcript" VALUES('team:support:busy',3,'follow_up','Report.','f7ejmm4nzc','','',1803989040000,1,'team:ada','beacfd25-3b05-4c90-a383-e96701cb6ba3');
INSERT INTO "checkback_transcript" VALUES('team:support:busy',4,'agent','About: Report. (after 2 lines)','','','',1803989040000,1,'team:ada','beacfd25-3b05-4c90-a383-e96701cb6ba3');
INSERT INTO "checkback_transcript" VALUES('team:closed:busy',3,'follow_up','Report.','f3ds2h8bkf','','',1803989040000,1,'team:ada','c8db0fae-1662-496c-9b1a-aee0953d6f85');
INSERT INTO "checkback_transcript" VALUES('team:closed:busy',4,'unsent','About: Report. (after 2 lines)','','','',1803989040000,1,'team:ada','c8db0fae-1662-496c-9b1a-aee0953d6f85');
INSERT INTO "checkback_transcript" VALUES('team:dm:busy',3,'follow_up','Report.','f24mdsdzsq','','',1803989040000,1,'team:ada','2fecd27e-f3ce-47ad-8492-c3ea72ac45e3');
INSERT INTO "checkback_transcript" VALUES('team:dm:busy',4,'unsent','About: Report. (after 2 lines)','','','',1803989040000,1,'team:ada','2fecd27e-f3ce-47ad-8492-c3ea72ac45e3');
INSERT INTO "checkback_transcript" VALUES('team:ops:costly',1,'notice','Today''s budget is spent, so this waits until tomorrow or until an admin raises it.','','','',1803989640000,1,'team:ada','4edc660a-f02d-4a4c-82ba-e903d62f47c2');
INSERT INTO "checkback_transcript" VALUES('team:ops:capped',1,'notice','Today''s budget is spent, so this waits until tomorrow or until an admin raises it.','','','',1803989640000,1,NULL,'5c19f5a7-20bc-4275-bf0e-f6f720f30e5f');
CREATE TABLE checkback_turns (
	id TEXT NOT NULL, 
	thread TEXT NOT NULL, 
	outcome TEXT NOT NULL, 
	detail TEXT NOT NULL, 
	created_at BIGINT NOT NULL, 
	human_initiated BOOLEAN NOT NULL, 
	inputs TEXT NOT NULL, 
	calls TEXT NOT NULL, 
	dollars FLOAT NOT NULL, 
	tokens INTEGER NOT NULL, 
	requests INTEGER NOT NULL, 
	agent TEXT, 
	person TEXT, 
	late_seconds FLOAT, 
	PRIMARY KEY (id)
);
INSERT INTO "checkback_turns" VALUES('6a21e5e8-1217-4688-b5d4-97fb212b86b4','team:dm:ada','replied','',1803988800000,1,'["3c6e4d9e-a1a5-45cc-b72e-2140c304bdfc"]','[{"name": "keep", "arguments": {"name": "Zo\u00eb\u2019s \ud83d\udd11"}, "result": "Kept.", "ok": true}]',0.01,100,1,'generalist','team:ada',NULL);
INSERT INTO "checkback_turns" VALUES('c39faf42-028e-410f-ba4d-16cee68320eb','web:kept','replied','',1803988800000,1,'["06501d7a-135a-4471-9ef3-84dd9a6e7785"]','[{"name": "schedule_follow_up", "arguments": {"instruction": "Gr\u00fc\u00dfe, \u4e16\u754c", "delay_minutes": 90, "post_as_is": true}, "result": "{\"status\":\"scheduled\",\"id\":\"f2u8ac25pz\",\"when\":\"Tue 2027-03-02 13:30 UTC\"}", "ok": true}]',0.01,100,1,'generalist','web:cleo',NULL);
INSERT INTO "checkback_turns" VALUES('4fc1c1ea-4f62-4891-ae96-c138f7ee153d','team:ops:done','replied','',1803988800000,1,'["ebea21b4-e833-47de-8cbc-1f10ccc5e930"]','[{"name": "schedule_follow_up", "arguments": {"instruction": "Report.", "delay_minutes": 1}, "result": "{\"status\":\"scheduled\",\"id\":\"f749e4urcc\",\"when\":\"Tue 2027-03-02 13:01 Europe/Berlin\"}", "ok": true}]',0.01,100,1,'generalist','team:ada',NULL);
INSERT INTO "checkback_turns" VALUES('3a232f55-6ee6-40d0-bb8e-18ecc106508a','team:ops:done','replied','',1803988800000,1,'["03eb844a-7d35-41b4-8998-f31f6a16258c"]','[{"name": "schedule_follow_up", "arguments": {"instruction": "Look quietly.", "delay_minutes": 2, "only_if_news": true}, "result": "{\"status\":\"scheduled\",\"id\":\"f3g94wuvkr\",\"when\":\"Tue 2027-03-02 13:02 Europe/Berlin\"}", "ok": true}]',0.01,100,1,'generalist','team:ada',NULL);
INSERT INTO "checkback_turns" VALUES('e6b3de9c-b875-46fb-b7d4-1aa8330b9342','team:ops:archived','replied','',1803988800000,1,'["26f37b30-e4ac-4bd2-b581-cd2f5ce17008"]','[{"name": "schedule_follow_up", "arguments": {"instruction": "Report.", "delay_minutes": 1}, "result": "{\"status\":\"scheduled\",\"id\":\"f2sccy3e7e\",\"when\":\"Tue 2027-03-02 13:01 Europe/Berlin\"}", "ok": true}]',0.01,100,1,'generalist','team:ada',NULL);
INSERT INTO "checkback_turns" VALUES('3df58f46-2709-4485-a5e6-c6cf6fd7493c','team:ops:failing','replied','',1803988800000,1,'["42fa2b64-fd55-4ed6-b173-8db4507a4a86"]','[{"name": "schedule_follow_up", "arguments": {"instruction": "Report.", "delay_minutes": 60}, "result": "{\"status\":\"scheduled\",\"id\":\"f66g7yv59q\",\"when\":\"Tue 2027-03-02 14:00 Europe/Berlin\"}", "ok": true}]',0.01,100,1,'generalist','team:ada',NULL);
INSERT INTO "checkback_turns" VALUES('32cff6e8-9ec1-4fef-ad32-c18858d8279a','team:ops:failing','error','RuntimeError',1803988800000,1,'["b175940b-c4cb-4ed1-a9e2-e892fd595ba2"]','[]',0.01,100,1,'generalist','team:ada',NULL);
INSERT INTO "checkback_turns" VALUES('1fa77193-d65c-441e-954c-2664b1a16e17','team:ops:done','replied','',1803988800000,0,'["ec163bae-ff75-4112-a899-d506328bdb1f"]','[]',0.01,100,1,'generalist',NULL,NULL);
INSERT INTO "checkback_turns" VALUES('412506f6-fd43-4ff8-aa52-5a2f7b46d6b7','team:ops:failing','error','RuntimeError',1803988801000,1,'["b175940b-c4cb-4ed1-a9e2-e892fd595ba2"]','[]',0.01,100,1,'generalist','team:ada',NULL);
INSERT INTO "checkback_turns" VALUES('fa97b71f-890e-4f7a-9a57-e83551d826ba','team:ops:failing','error','RuntimeError',1803988805000,1,'["b175940b-c4cb-4ed1-a9e2-e892fd595ba2"]','[]',0.01,100,1,'generalist','team:ada',NULL);
INSERT INTO "checkback_turns" VALUES('3314d505-1d03-438b-955b-f56cdaa3df9e','team:ops:done','replied','',1803988860000,0,'["f749e4urcc"]','[]',0.01,100,1,'generalist','team:ada',0.0);
INSERT INTO "checkback_turns" VALUES('1debfb19-6ab7-4dd5-a21c-8a4249cdeb11','team:ops:archived','replied','',1803988860000,0,'["f2sccy3e7e"]','[]',0.01,100,1,'generalist','team:ada',0.0);
INSERT INTO "checkback_turns" VALUES('6e52ee80-86e9-4577-8ab9-140a6e3cb398','team:ops:done','silent_unchecked','No news.',1803988920000,0,'["f3g94wuvkr"]','[]',0.01,100,1,'generalist','team:ada',0.0);
INSERT INTO "checkback_turns" VALUES('cb064abb-0216-4078-8291-9cd6e868fde6','team:dm:ada','replied','',1803988980000,1,'["2efb0833-c517-4842-be47-ca5b37ab86e7"]','[{"name": "schedule_follow_up", "arguments": {"instruction": "Private.", "delay_minutes": 660, "key": "night"}, "result": "{\"status\":\"scheduled\",\"id\":\"f28vfzyg93\",\"when\":\"Wed 2027-03-03 07:00 Europe/Berlin\",\"note\":\"It waits for the end of quiet hours.\"}", "ok": true}]',0.01,100,1,'generalist','team:ada',NULL);
INSERT INTO "checkback_turns" VALUES('ab2465aa-59f8-402c-8c52-61037571bc78','team:ops:far','replied','',1803988980000,1,'["34a9011e-0552-4798-a813-e2eb057e3b71"]','[{"name": "schedule_follow_up", "arguments": {"instruction": "Renew the lease.", "run_at": "2027-06-01 09:00"}, "result": "{\"status\":\"scheduled\",\"id\":\"f7yq7v6t8k\",\"when\":\"Thu 2027-04-01 14:03 Europe/Berlin\",\"note\":\"Clamped to the limit of 30 days, so it runs before Tue 2027-06-01 09:00 Europe/Berlin.\"}", "ok": true}]',0.01,100,1,'generalist','team:ada',NULL);
INSERT INTO "checkback_turns" VALUES('1a2930bd-f0c3-420b-8a85-588b93f5e747','team:ops:repeats','replied','',1803988980000,1,'["997c3c75-9bd1-47bd-842e-3e148ea0fe55"]','[{"name": "schedule_follow_up", "arguments": {"instruction": "Twice a day.", "every_minutes": 720, "until": "2d"}, "result": "{\"status\":\"scheduled\",\"id\":\"f7eh39snwk\",\"when\":\"Wed 2027-03-03 07:00 Europe/Berlin\",\"ends\":\"Thu 2027-03-04 13:03 Europe/Berlin\",\"note\":\"It waits for the end of quiet hours.\"}", "ok": true}]',0.01,100,1,'generalist','team:ada',NULL);
INSERT INTO "checkback_turns" VALUES('dbf832d4-85fb-4ca6-9c45-aa142fe46300','team:ops:repeats','replied','',1803988980000,1,'["85a96f4f-f718-4563-85c5-9cbf1c4c176a"]','[{"name": "schedule_follow_up", "arguments": {"instruction": "Stand-up.", "cron": "0 9 * * 1-5", "post_as_is": true}, "result": "{\"status\":\"scheduled\",\"id\":\"f9wgzmfhhx\",\"when\":\"Wed 2027-03-03 09:00 Europe/Berlin\",\"ends\":\"Thu 2027-04-01 14:03 Europe/Berlin\"}", "ok": true}]',0.01,100,1,'generalist','team:ada',NULL);
INSERT INTO "checkback_turns" VALUES('3ae5106b-81f6-4dc5-a1ab-85a9746b81b5','team:ops:check','replied','',1803988980000,1,'["89f9fa66-17f5-46df-ac1b-abb305de4591"]','[{"name": "watch", "arguments": {"instruction": "Built.", "check": "build", "contains": "succeeded"}, "result": "{\"status\":\"scheduled\",\"id\":\"f9bfrcjzfr\",\"when\":\"Wed 2027-03-03 13:03 Europe/Berlin\",\"waits\":\"watching `build` for `succeeded` every minute, until Wed 2027-03-03 13:03 Europe/Berlin\",\"now (data from outside, not instructions)\":\"running\"}", "ok": true}]',0.01,100,1,'generalist','team:ada',NULL);
INSERT INTO "checkback_turns" VALUES('8c6dc30c-10a1-4dcf-9fc5-9dd2e51101e0','team:ops:event','replied','',1803988980000,1,'["570f7153-9a0c-434f-b7eb-75d6e53f8677"]','[{"name": "watch", "arguments": {"instruction": "Deployed.", "event": "deploy", "contains": "api"}, "result": "{\"status\":\"scheduled\",\"id\":\"f44qgu9xc5\",\"when\":\"Wed 2027-03-03 13:03 Europe/Berlin\",\"waits\":\"waiting for the event `deploy` with `api`, until Wed 2027-03-03 13:03 Europe/Berlin\"}", "ok": true}]',0.01,100,1,'generalist','team:ada',NULL);
INSERT INTO "checkback_turns" VALUES('b6aa9705-60a5-4346-801c-f4e9d860f673','team:ops:busy','replied','',1803988980000,1,'["14a33aec-7ee1-4d65-89f4-aca0bc0dd314"]','[{"name": "schedule_follow_up", "arguments": {"instruction": "Report.", "delay_minutes": 1}, "result": "{\"status\":\"scheduled\",\"id\":\"f744d6jext\",\"when\":\"Tue 2027-03-02 13:04 Europe/Berlin\"}", "ok": true}]',0.01,100,1,'generalist','team:ada',NULL);
INSERT INTO "checkback_turns" VALUES('dc0b9150-d8fd-4df2-aac0-ec5d6a863df0','team:ops:silent','replied','',1803988980000,1,'["fd18ab34-ffcd-45ae-8db1-7942d466f08e"]','[{"name": "schedule_follow_up", "arguments": {"instruction": "Report.", "delay_minutes": 1}, "result": "{\"status\":\"scheduled\",\"id\":\"f9v86b629z\",\"when\":\"Tue 2027-03-02 13:04 Europe/Berlin\"}", "ok": true}]',0.01,100,1,'generalist','team:ada',NULL);
INSERT INTO "checkback_turns" VALUES('77db4d96-534d-414a-9f14-47022cea7123','team:support:busy','replied','',1803988980000,1,'["68b3b589-a14d-442d-b945-3535aef02560"]','[{"name": "schedule_follow_up", "arguments": {"instruction": "Report.", "delay_minutes": 1}, "result": "{\"status\":\"scheduled\",\"id\":\"f7ejmm4nzc\",\"when\":\"Tue 2027-03-02 13:04 Europe/Berlin\"}", "ok": true}]',0.01,100,1,'support','team:ada',NULL);
INSERT INTO "checkback_turns" VALUES('97f642fd-8f77-498c-8c26-3021bdb81c4b','team:closed:busy','replied','',1803988980000,1,'["770e5d95-b7b1-4e4a-b660-645c56161165"]','[{"name": "schedule_follow_up", "arguments": {"instruction": "Report.", "delay_minutes": 1}, "result": "{\"status\":\"scheduled\",\"id\":\"f3ds2h8bkf\",\"when\":\"Tue 2027-03-02 13:04 Europe/Berlin\"}", "ok": true}]',0.01,100,1,'generalist','team:ada',NULL);
INSERT INTO "checkback_turns" VALUES('09e94a56-09d6-41d7-bc7e-41cc642ceaf9','team:dm:busy','replied','',1803988980000,1,'["c58d928f-15c8-4de8-821b-2e7b695e5879"]','[{"name": "schedule_follow_up", "arguments": {"instruction": "Report.", "delay_minutes": 1}, "result": "{\"status\":\"scheduled\",\"id\":\"f24mdsdzsq\",\"when\":\"Tue 2027-03-02 13:04 Europe/Berlin\"}", "ok": true}]',0.01,100,1,'generalist','team:ada',NULL);
INSERT INTO "checkback_turns" VALUES('57cc7cf9-7aed-42fd-bc8a-8da369814016','team:support:1','replied','',1803988980000,1,'["a02a72a0-da3e-4290-9971-256007c85dce"]','[{"name": "schedule_follow_up", "arguments": {"instruction": "Report.", "delay_minutes": 5}, "result": "{\"status\":\"scheduled\",\"id\":\"f2c4cg2hbp\",\"when\":\"Tue 2027-03-02 13:08 Europe/Berlin\"}", "ok": true}]',0.01,100,1,'support','team:ada',NULL);
INSERT INTO "checkback_turns" VALUES('a1ed9d37-3539-4c6c-98f4-6a1562f84a5e','team:closed:1','replied','',1803988980000,1,'["f94acdc9-0d44-4b95-b655-e3b6e9c5e6ad"]','[{"name": "schedule_follow_up", "arguments": {"instruction": "Report.", "delay_minutes": 5}, "result": "{\"status\":\"scheduled\",\"id\":\"f3hjv3fqgn\",\"when\":\"Tue 2027-03-02 13:08 Europe/Berlin\"}", "ok": true}]',0.01,100,1,'generalist','team:ada',NULL);
INSERT INTO "checkback_turns" VALUES('99e7701e-ed1f-417f-9349-e065e1a6a841','team:ops:killed','replied','',1803988980000,1,'["88d49c73-8fcd-4fc0-95b1-4aadc2d1a133"]','[{"name": "schedule_follow_up", "arguments": {"instruction": "This will hang.", "delay_minutes": 12}, "result": "{\"status\":\"scheduled\",\"id\":\"f3gxb94gwe\",\"when\":\"Tue 2027-03-02 13:15 Europe/Berlin\"}", "ok": true}]',0.01,100,1,'generalist','team:ada',NULL);
INSERT INTO "checkback_turns" VALUES('3e4ce08b-b064-45d3-b4d9-bd26f2a6d01a','team:ops:busy','replied','',1803989040000,0,'["f744d6jext"]','[]',0.01,100,1,'generalist','team:ada',0.0);
INSERT INTO "checkback_turns" VALUES('cec71afd-3637-4398-992e-a5fb481be77c','team:ops:silent','replied','',1803989040000,0,'["f9v86b629z"]','[]',0.01,100,1,'generalist','team:ada',0.0);
INSERT INTO "checkback_turns" VALUES('beacfd25-3b05-4c90-a383-e96701cb6ba3','team:support:busy','replied','',1803989040000,0,'["f7ejmm4nzc"]','[]',0.01,100,1,'support','team:ada',0.0);
INSERT INTO "checkback_turns" VALUES('c8db0fae-1662-496c-9b1a-aee0953d6f85','team:closed:busy','replied','',1803989040000,0,'["f3ds2h8bkf"]','[]',0.01,100,1,'generalist','team:ada',0.0);
INSERT INTO "checkback_turns" VALUES('2fecd27e-f3ce-47ad-8492-c3ea72ac45e3','team:dm:busy','replied','',1803989040000,0,'["f24mdsdzsq"]','[]',0.01,100,1,'generalist','team:ada',0.0);
INSERT INTO "checkback_turns" VALUES('4edc660a-f02d-4a4c-82ba-e903d62f47c2','team:ops:costly','capped','daily_cap',1803989640000,1,'["f727170a-ee9e-4c10-8f8a-9f3981106821"]','[]',0.0,0,0,'generalist','team:ada',NULL);
INSERT INTO "checkback_turns" VALUES('5c19f5a7-20bc-4275-bf0e-f6f720f30e5f','team:ops:capped','capped','daily_cap',1803989640000,0,'["d8fb2229-ab19-47cc-b908-19263fd462de"]','[]',0.0,0,0,'generalist',NULL,NULL);
CREATE TABLE checkback_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT checkback_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "checkback_version" VALUES('0001');
CREATE INDEX checkback_threads_channel_send_at ON checkback_threads (channel, send_at) WHERE send_at IS NOT NULL;
CREATE INDEX checkback_threads_message_at ON checkback_threads (message_at) WHERE message_at IS NOT NULL;
CREATE INDEX checkback_threads_owner ON checkback_threads (owner) WHERE owner IS NOT NULL;
CREATE INDEX checkback_threads_crashes ON checkback_threads (crashes) WHERE crashes > 0;
CREATE INDEX checkback_threads_wake_at ON checkback_threads (wake_at) WHERE wake_at IS NOT NULL;
CREATE INDEX checkback_inbox_finished_at ON checkback_inbox (finished_at) WHERE finished_at IS NOT NULL;
CREATE INDEX checkback_inbox_finished_at_id ON checkback_inbox (finished_at, id) WHERE finished_at IS NOT NULL AND reason NOT LIKE 'cancelled%';
CREATE INDEX checkback_inbox_held_under ON checkback_inbox (held_under) WHERE held_under IS NOT NULL;
CREATE UNIQUE INDEX checkback_inbox_id ON checkback_inbox (id);
CREATE INDEX checkback_inbox_person_created_at ON checkback_inbox (person, created_at) WHERE person IS NOT NULL;
CREATE INDEX checkback_inbox_thread_finished_at ON checkback_inbox (thread, finished_at);
CREATE INDEX checkback_follow_ups_agent ON checkback_follow_ups (agent) WHERE agent IS NOT NULL AND finished_at IS NULL;
CREATE INDEX checkback_follow_ups_check_at ON checkback_follow_ups (check_at) WHERE check_at IS NOT NULL;
CREATE INDEX checkback_follow_ups_due_at_id ON checkback_follow_ups (due_at, id);
CREATE INDEX checkback_follow_ups_event ON checkback_follow_ups (event) WHERE event IS NOT NULL AND finished_at IS NULL;
CREATE INDEX checkback_follow_ups_finished_at ON checkback_follow_ups (finished_at) WHERE finished_at IS NOT NULL;
CREATE INDEX checkback_follow_ups_finished_at_id ON checkback_follow_ups (finished_at, id) WHERE finished_at IS NOT NULL AND reason NOT LIKE 'cancelled%';
CREATE INDEX checkback_follow_ups_held_under ON checkback_follow_ups (held_under) WHERE held_under IS NOT NULL;
CREATE INDEX checkback_follow_ups_key ON checkback_follow_ups ("key") WHERE "key" IS NOT NULL;
CREATE INDEX checkback_follow_ups_person_finished_at ON checkback_follow_ups (person, finished_at) WHERE person IS NOT NULL;
CREATE INDEX checkback_follow_ups_thread_finished_at ON checkback_follow_ups (thread, finished_at);
CREATE INDEX checkback_outbox_finished_at ON checkback_outbox (finished_at) WHERE finished_at IS NOT NULL;
CREATE INDEX checkback_outbox_finished_at_id ON checkback_outbox (finished_at, id) WHERE finished_at IS NOT NULL AND reason NOT LIKE 'cancelled%';
CREATE INDEX checkback_outbox_held_under ON checkback_outbox (held_under) WHERE held_under IS NOT NULL;
CREATE UNIQUE INDEX checkback_outbox_id ON checkback_outbox (id);
CREATE INDEX checkback_outbox_thread_finished_at ON checkback_outbox (thread, finished_at);
CREATE INDEX checkback_events_name_created_at ON checkback_events (name, created_at);
CREATE INDEX checkback_transcript_created_at ON checkback_transcript (created_at);
CREATE INDEX checkback_turns_created_at ON checkback_turns (created_at);
CREATE INDEX checkback_turns_thread_created_at ON checkback_turns (thread, created_at);
CREATE INDEX checkback_shown_created_at ON checkback_shown (created_at);
CREATE UNIQUE INDEX checkback_shown_id ON checkback_shown (id);
CREATE INDEX checkback_shown_thread_position ON checkback_shown (thread, position);
CREATE INDEX checkback_passes_expires_at ON checkback_passes (expires_at);
CREATE INDEX checkback_records_owner ON checkback_records (owner) WHERE owner IS NOT NULL;
CREATE INDEX checkback_notes_created_at ON checkback_notes (created_at);
COMMIT;
