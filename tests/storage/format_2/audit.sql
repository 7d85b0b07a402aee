BEGIN TRANSACTION;
CREATE TABLE audit_segments (
        series TEXT NOT NULL, start BIGINT NOT NULL, seq BIGINT NOT NULL, body TEXT NOT NULL,
        mac TEXT NOT NULL, PRIMARY KEY (series, start));
INSERT INTO "audit_segments" VALUES('6b331b007186206893188869',0,1021,'{"team":"billing","tokens":[["person:p_001","7c74b63a0da0c008"],["email:e_001","a471ae6a54ca00fd"],["email:e_002","6bd0695c6ee5df39"],["email:e_003","934e17eb2a5be12e"],["email:e_004","15fb11f778ef2e03"],["email:e_005","99e209b58307f98b"],["email:e_006","4023012ae8ecc069"],["email:e_007","e176f431925be63d"],["email:e_008","b2a88b68ffab4951"],["email:e_009","84ead330f7166fdf"],["email:e_010","45b3f9e1d3144ace"],["email:e_011","3ccec779a44b730c"],["email:e_012","d3ad3558ab27559d"],["email:e_013","df59f3010079b34a"],["email:e_014","1b95303f9f842674"],["email:e_015","ef653eeb6f595881"],["email:e_016","9c3639918f407ce1"],["email:e_017","8c5f67c0c1193f68"],["email:e_018","dce3c4c2e898e400"],["email:e_019","ddd1bcdb4fb74e22"],["email:e_020","7768057f81169a66"],["email:e_021","2989ebd0b3c3078f"],["email:e_022","0e607b59c70b99e8"],["email:e_023","6fcbb67ebf1ed7c3"],["email:e_024","21a629b80cd09fdd"],["email:e_025","7a09e3ebc4bfd2ec"],["email:e_026","4125c4f5cc5da1bf"],["email:e_027","3e8419ce2c4fec26"],["email:e_028","bf76ab0186189ffb"],["email:e_029","fea9ceeee580b05c"],["email:e_030","831c37ee82989784"],["email:e_031","8e209c6ea41684a2"],["email:e_032","af2e6b8284028123"]],"forms":{"7c74b63a0da0c008":["9fc8c4ccce0444da","3cbdf8de36ad3b2c"]}}','b9329384f1f243ea00effa31d5a42b27');
INSERT INTO "audit_segments" VALUES('6b331b007186206893188869',33,1022,'{"team":"billing","tokens":[["email:e_033","de0c6d1f5cffcaaa"]],"forms":{}}','20ce61d0ddd9ad2c64046b90f936794d');
INSERT INTO "audit_segments" VALUES('6b331b007186206893188869',34,1023,'{"team":"billing","tokens":[["email:e_034","2424eab95df68e95"]],"forms":{}}','f58a7fb3669a8fed4175aead555d3466');
CREATE TABLE audit_series (
        id TEXT PRIMARY KEY, length BIGINT NOT NULL, last_seq BIGINT NOT NULL);
INSERT INTO "audit_series" VALUES('6b331b007186206893188869',35,1023);
CREATE TABLE audit_summaries (
        block BIGINT NOT NULL, part TEXT NOT NULL, header TEXT NOT NULL, content BLOB NOT NULL,
        mac TEXT NOT NULL, PRIMARY KEY (block, part));
INSERT INTO "audit_summaries" VALUES(0,'sums','[1021,1798511360584623,1798511360591462,["billing"]]',X'5B5B2262696C6C696E67222C22656E666F726365222C7B22746F74616C73223A7B2272657175657374223A332C226279746573223A3330307D2C22686F75726C79207265636F726473223A7B22323032362D31322D3239543032223A337D2C22686F75726C792072657175657374223A7B22323032362D31322D3239543032223A337D2C2261646465645F6D73223A7B22312E35223A337D2C226D61736B6564223A7B22706572736F6E223A332C22656D61696C223A39397D2C22686F75726C79206D61736B6564223A7B22323032362D31322D3239543032223A3130327D2C22757073747265616D73223A7B226D61696E223A337D2C226D6F64656C73223A7B226770742D346F223A337D7D5D5D','a4de10ad85cbf7b47080de7df9e9c371');
INSERT INTO "audit_summaries" VALUES(0,'index','[1021,1798511360584623,1798511360591462,["billing"]]',X'FD03A914FDF7161AFD8B0F1EFDC76123FD83A525FDAF8A34FD9F3F35FE73B542FF1F2746FDBBB547FD5F2259FDF7745DFDE70462FDE38162FD8B8768FDB73B6AFDEF896EFDF72071FDA72477FD0FC479FD6F1B7AFDBB8B7AFD9F9E7AFDBF3783FDDFFD88FD1FFF8AFDC7218DFD773190FD8B02A0FDB7DEA4FD27B4A8FD8730AEFFFB41B0FD43E0BAFECB46C7FD630FD1FDC3B7D3FDB3BBD6FD8FE5D9FD07EEE9FD7FFAFFFE7FFAFFFF7FFAFF','ae31b12c04795d21964383b4a4d01739');
CREATE TABLE audit_trail (seq INTEGER PRIMARY KEY, time BIGINT, body TEXT NOT NULL, mac TEXT NOT NULL);
INSERT INTO "audit_trail" VALUES(1021,1798511360584623,'{"kind":"request","team":"billing","request_id":"req_33","masked":{"person":1,"email":32},"added_ms":1.5,"upstream":"main","model":"gpt-4o","size":100,"series":{"id":"6b331b007186206893188869","runs":[[0,33]],"new":33}}','2f8a8f79c493dc6a1d5dc33ae43d5560');
INSERT INTO "audit_trail" VALUES(1022,1798511360591118,'{"kind":"request","team":"billing","request_id":"req_34","masked":{"person":1,"email":33},"added_ms":1.5,"upstream":"main","model":"gpt-4o","size":100,"series":{"id":"6b331b007186206893188869","runs":[[0,34]],"new":1}}','1bc95ff07a119cd251c1f49ad5b5e027');
INSERT INTO "audit_trail" VALUES(1023,1798511360591462,'{"kind":"request","team":"billing","request_id":"req_35","masked":{"person":1,"email":34},"added_ms":1.5,"upstream":"main","model":"gpt-4o","size":100,"series":{"id":"6b331b007186206893188869","runs":[[0,35]],"new":1}}','75074ac40d95e5d368e10a3b8920f3fb');
INSERT INTO "audit_trail" VALUES(1024,1798511360591595,'{"kind":"request","team":"billing","request_id":"req_2","masked":{"person":1,"email":1},"tokens":[["person:p_001","7c74b63a0da0c008"],["email:e_001","a471ae6a54ca00fd"]],"added_ms":1.5,"upstream":"main","model":"gpt-4o","size":100,"forms":{"7c74b63a0da0c008":["9fc8c4ccce0444da","3cbdf8de36ad3b2c"]}}','b24ec914c74e7ed9fd254cf3dda0ae8d');
INSERT INTO "audit_trail" VALUES(1025,NULL,'b24ec914c74e7ed9fd254cf3dda0ae8d','98e1b183a2892e02a81d6f2c5fb227e5');
CREATE TABLE coatcheck_meta (name TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO "coatcheck_meta" VALUES('key_check','62ddc696351d2f92bbbf4b14932f9d3726141841f598da9480549b675f523272');
INSERT INTO "coatcheck_meta" VALUES('audit_schema','2');
INSERT INTO "coatcheck_meta" VALUES('audit_start','1021 6fd6dae40d50a8db83bd570ac528e321 91d8934b153a5ce236355becf49a9cd9');
CREATE TABLE audit_turned_away (
        request_id TEXT PRIMARY KEY, time BIGINT NOT NULL, team TEXT NOT NULL, code TEXT NOT NULL,
        route TEXT NOT NULL, detail TEXT NOT NULL);
INSERT INTO audit_turned_away VALUES('req_9',1767225600000000,'billing','rate_limited','other','Too many.');
CREATE INDEX audit_turned_away_cause ON audit_turned_away (team, code, time);
CREATE INDEX audit_series_last_seq ON audit_series (last_seq);
CREATE INDEX audit_segments_seq ON audit_segments (seq);
COMMIT;
