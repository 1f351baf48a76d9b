PRAGMA user_version = 2;
BEGIN TRANSACTION;
CREATE TABLE counters (commits INTEGER NOT NULL, revision INTEGER NOT NULL, checksum INTEGER);
INSERT INTO "counters" VALUES(10,8,4194326291);
CREATE TABLE "entries" (number INTEGER PRIMARY KEY, entry TEXT NOT NULL);
INSERT INTO "entries" VALUES(4,'{"version":1,"number":4,"basis":"told","lines":["deal 7H 9S 2C 4D","play 6S N"],"edits":{},"keeps_players":true,"judged":[{"player":"李","flagged":false},{"player":"Cy","flagged":false}],"scores":{}}');
INSERT INTO "entries" VALUES(5,'{"version":1,"number":5,"basis":"told","lines":["play 8H E"],"edits":{},"keeps_players":true,"judged":[{"player":"Cy","flagged":false}],"scores":{}}');
INSERT INTO "entries" VALUES(6,'{"version":1,"number":6,"basis":"told","lines":[],"edits":{"5-0":["play 8D E"]},"keeps_players":true,"judged":[],"scores":{}}');
INSERT INTO "entries" VALUES(7,'{"version":1,"number":7,"basis":"told","lines":["draw"],"edits":{},"keeps_players":true,"judged":[{"player":"Cy","flagged":false}],"scores":{}}');
INSERT INTO "entries" VALUES(8,'{"version":1,"number":8,"basis":"told","lines":["play 5S N"],"edits":{},"keeps_players":true,"judged":[{"player":"李","flagged":true}],"scores":{}}');
CREATE TABLE games (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        started REAL NOT NULL,
        opening TEXT NOT NULL,
        summary TEXT NOT NULL,
        packed BLOB
    , opening_checksum INTEGER, summary_checksum INTEGER, log_checksum INTEGER);
INSERT INTO "games" VALUES(1,1.79820478639027523997e+09,'{"players":["Ann","Bo"],"rules":"boxed","options":{"draw":"end","move_piles":"yes","dealt_king":"stays","withheld_king_chips":"3","pass_chips":"1","ante_chips":"1","illegal_play_chips":"0","chips":"80","must_play":"no","scoring":"pot","king_value":"10","blocked":"lowest","blocked_bonus":"10","target":"25","gentle":"no"},"first":2,"version":1}','{"scores":{"Ann":12,"Bo":30},"winners":["Bo"],"rounds":2}',X'789C858FCB0E823010457F85DC754978ECBA93DF30C6800CA45AA7A4A51A43FAEF0EE04A17AE9AE9E9ED3DB3E0413E18C7D0A502C77B471EBA52E8DA60023466677B2858C324E3119E42B4737660CECA4AC0676E5C56173829506F6679B824851BD114CE936D5F52013DFB480AD7D88FD4CB4F0B7602CDD15A85C1B6E34686D6064AEA0F97AA70717E955A50E5C57A3C0DF3567584F8AD369333BCE96C17BA94C51A075D24D1ABF2F22B24E83753EC915A3229BD01367F6226',4026590227,3552449296,828286333);
INSERT INTO "games" VALUES(2,1.79820478644340848916e+09,'{"players":["Cy","李"],"rules":"classic","options":{"draw":"end","move_piles":"yes","dealt_king":"stays","withheld_king_chips":"0","pass_chips":"0","ante_chips":"0","illegal_play_chips":"0","chips":"0","must_play":"no","scoring":"penalty","king_value":"10","blocked":"lowest","blocked_bonus":"10","target":"25","gentle":"no"},"first":4,"version":1}','{"scores":{"Cy":0,"李":0},"winners":[],"rounds":0}',NULL,3267302080,1600709414,3237783656);
CREATE TABLE memory (name TEXT PRIMARY KEY, text TEXT NOT NULL, checksum INTEGER);
INSERT INTO "memory" VALUES('table','{"preferences":{"muted":true,"gentle":false,"recording":false},"paused":false,"deck":null,"version":1}',800622149);
CREATE TABLE receipts (number INTEGER PRIMARY KEY, request TEXT NOT NULL UNIQUE, outcome TEXT NOT NULL, checksum INTEGER);
INSERT INTO "receipts" VALUES(1,'2e125f495639199a268ee724d427a5bb','{"revision":7,"events":[{"event":"draw","id":"7.1","player":"Cy"}]}',3356355189);
CREATE INDEX open_game ON games (id) WHERE packed IS NULL;
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('games',2);
COMMIT;
