BEGIN TRANSACTION;
CREATE TABLE audit_trail (seq INTEGER PRIMARY KEY, time BIGINT, body TEXT NOT NULL, mac TEXT NOT NULL);
INSERT INTO "audit_trail" VALUES(2,1798233457634116,'{"kind":"restore","team":"billing","token":"card:cc_1f","fingerprint":"7124afafb257de0f","destination":"display"}','e6444c3c0959674e5f43f27f85b94743');
INSERT INTO "audit_trail" VALUES(3,NULL,'e6444c3c0959674e5f43f27f85b94743','1d2b0a56191e5852913cecfbca4a27de');
CREATE TABLE coatcheck_meta (name TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO "coatcheck_meta" VALUES('key_check','62ddc696351d2f92bbbf4b14932f9d3726141841f598da9480549b675f523272');
INSERT INTO "coatcheck_meta" VALUES('audit_schema','1');
INSERT INTO "coatcheck_meta" VALUES('audit_start','2 fc0b602f8ed58500cf5263b44f9bbf20 fd27a6c4d57b7fd44cac04f9d4bba6ca');
COMMIT;
