"""Files and tool output in each format. Only a heading or a key gives their values away."""

# ruff: noqa: E501

KEY_LINES = [
    "q3Lk9ZxVb2Tn7RwYh4Mc8JdPf1Gs6AeUo5KiXz0BvNt+Qy3Hm7WlCr9Ej2Dp4SaF",
    "Hd8Yw1Pk6Vn/Rb3Xs9Tq2Mf7Lc4Ga0Je5ZuOi8NyBx1Kt6Wv3Qr9Cm2Sh7Dl4EpU",
    "Zt5Nc0Xj8Qa3Lw7Ve2Ky9Bh4Rm1Po6Gd+Us5Fi0Tx8Jn3Cb7Mq2Wk9Yr4Hv1AzLe",
    "Mw7Tk2Qs9Xb4Ng==",
]

TABLES = {
    "csv": "id,dob,ssn,password,joined\n1,«1984-03-02»,«457219083»,«plum otter 7»,2020-01-05",
    "semicolons": "name;phone\nA;«612345678»\nB;«698765432»",
    "two columns": "user_id,password\n7,«hunter2»",
    "ids before tabs": "id\tssn\tplan\n1\t«457219083»\tgold\n2\t«629401178»\ttin",
    "pandas index": ",dob\n0,«1984-03-02»\n1,«1990-11-02»",
    "trailing separators": "id,ssn,password\n1,«457219083»,«wintermute»,,\n2,«629401178»,«zk81»,,",
    "title": "Phone, SSN and plan\nid,phone,ssn\n1,«5127743019»,«457219083»",
    "question": "Which ssn is wrong? ssn,plan\n«457219083»,gold",
    "blank lines": "plan,ssn\n\ngold,«457219083»\n\n\nmobile,«629401178»\n,\ntin,«512883046»",
    "long cell": 'note,ssn\n"one,\ntwo\n\nthree",«457219083»\nfour,«629401178»',
    "two tables": "id,ssn\n1,«457219083»\nphone,dob\n«5127743019»,«1984-03-02»",
    "excel": 'ssn,dob,paid\n"«457,219,083»",«31219»,31218\n«4.57219E+08»,"«31,220»",7\n="«057219083»",,1',
    "floats": "ssn,phone\n«457219083.0»,«5127743019.0»",
    "mistyped": "id,ssn\n1,«457219083»\n2,«629401178»\n3,«51288304611111111111111111111»",
    "qualified": "DOB (dd/mm/yyyy),Phone 1 - Value\n«02/03/1984»,«5127743019»",
    "other script": "编号,出生日期\n1,«1984-03-02»",
    "markdown": "| Name | SSN |\n|---|---|\n| A | «123456789» |",
    "psql": " id |    ssn    | plan\n----+-----------+------\n  1 | «457219083» | gold\n  2 | «629401178» | tin\n(2 rows)",
    "psql -x": "-[ RECORD 1 ]-------\nid       | 1\npassword | «wintermute»\nplan     | gold",
    "psql column": "    ssn    \n-----------\n «457219083»\n «629401178»\n(2 rows)",
    "mysql": "+----+-----------+\n| id | ssn       |\n+----+-----------+\n|  1 | «457219083» |\n+----+-----------+",
    "duckdb": "┌─────┬──────────┐\n│ id  │ password │\n│ int │ varchar  │\n├─────┼──────────┤\n│   1 │ «zk81-a»   │\n└─────┴──────────┘",
    "jira": "||id||ssn||\n|1|«457219083»|",
    "sqlite": "sqlite> select id, c.ssn from c;\n1|«457219083»\n2|«629401178»",
    "sqlite column": "id  dob         password\n--  ----------  --------\n1   «1984-03-02»  «zk81 a»",
    "print(df)": "          dob        ssn  plan\n0  «1984-03-02»  «457219083»  gold\n1         NaT  «629401178»   tin",
    "sqlplus": "ID  DOB       SSN\n--- --------- ---------\n  1 «28-FEB-94» «418736205»\n\n  2 «01-JAN-80» «512883046»\n\n2 rows selected.",
    "single spaces": "age ssn phone\n34 «523881047» «5127743019»\n101 «611204478» «7374410286»",
    "abbreviations": 'birth_dt,pwd,addr\n«1982-07-19»,«qwerty»,"«Rose Cottage, Mill End»"',
    "series": "0    «457219083»\n1    «629401178»\nName: ssn, dtype: int64",
    "kubectl": "NAME    PHONE        PASSWORD     AGE\nweb-a   «5127743019»   «wintermute»   3d\nweb-b                «zk81-a»       4d",
    "form": "| Plan | Gold |\n|---|---|\n| Password | «wintermute» |\n| Town | Ulm |",
    "settings": "key,value\nDB_PASSWORD,«wintermute»\nLOG_LEVEL,debug",
    "html": "<table><tr><th>Id</th><th><b>SSN</b></th></tr>\n<tr><td>1<td><b>«457219083»</b></table>",
    "arrays": '{"columns": ["id", "ssn"],\n "data": [[1, "«457219083»"]]}',
    "printed lists": "['id', 'ssn']\n['1', '«457219083»']\n['2', '«629401178»']",
}

SQL = {
    "insert": "INSERT INTO c (id, dob, ssn, password) VALUES\n(1, '«1984-03-02»', «457219083», '«it''s 7»'),\n(2, NULL, '«629401178»', '«zk81»');",
    "mysqldump": "CREATE TABLE `c` (\n  `id` int(11),\n  `ssn` char(9),\n  `password` text,\n  PRIMARY KEY (`id`)\n);\nINSERT INTO `c` VALUES (1,'«457219083»','«it\\'s 7»');",
    "functions": "insert into \"hr\".\"c\" ([dob], [password]) values (TO_DATE('«02.03.1984»', 'DD.MM.YYYY'), crypt('«zk81»', gen_salt('bf')))",
    "cut off": "INSERT INTO c (note, password) VALUES ('a; (b', '«winterm»",
    "update": "UPDATE c SET plan = 'gold', password = '«wintermute»'\nWHERE c.dob BETWEEN '«1984-03-02»' AND '«1990-11-02»' AND id = 457219084;",
    "copy": "COPY public.c (id, dob, ssn) FROM stdin;\n1\t«1984-03-02»\t«457219083»\n2\t\\N\t«629401178»\n\\.",
    "bound": "[SQL: INSERT INTO c (id, ssn) VALUES (?, ?)]\n[parameters: (1, '«457219083»')]",
    "constraint": "DETAIL:  Key (dob, org, ssn)=(«1984-03-02», 7, «457219083») already exists.",
}

KEYED = {
    "env pairs": "env:\n- value: «wintermute»\n  name: DB_PASSWORD\n- name: LOG_LEVEL\n  value: verbose",
    "json pairs": '[{"Name": "/prod/db/password", "Type": "SecureString",\n  "Value": "«wintermute»"}, {"Name": "tier", "Value": "gold"}]',
    "flow pairs": "- {name: OWNER_SSN, value: '«457219083»'}",
    "hcl pairs": 'env {\n  name  = "OWNER_DOB"\n  value = "«1984-03-02»"\n}',
    "xml pairs": '<row>\n <field name="password">«tom &amp; 7»</field>\n <add value="«457219083»" key="ssn"/>\n</row>',
    "plist": "<dict>\n<key>Password</key>\n<string>«wintermute»</string>\n</dict>",
    "secret": "apiVersion: v1\ndata:\n  a: «YWRtaW4=»\nstringData:\n  b: «plain words»\nkind: Secret\n---\nkind: ConfigMap\ndata:\n  c: YWRtaW4y",
    "secret list": '{"items": [{"data": {"a": "«YWRtaW4=»"}, "kind": "Secret"},\n {"data": {"a": "YWRtaW4y"}, "kind": "ConfigMap"}]}',
    "secret without kind": "apiVersion: v1\ndata:\n  url: «cG9zdGdyZXM6Ly9kYg==»",
    "dynamodb": '{"Item": {"plan": {"S": "gold"},\n "dob": {"S": "«1984-03-02»"}}}',
    "redis": '1) "plan"\n2) "gold"\n3) "password"\n4) "«wintermute»"',
    "record": "  dob: «1984-03-02»\n  password: «plum Otter 71»\n  plan: gold",
    "middle of a key": "«{}»".format("\n".join(KEY_LINES[:3])),
    "end of a key": "«{}»\n-----END RSA PRIVATE KEY-----".format("\n".join(KEY_LINES[1:])),
    "last line of a key": f"«{KEY_LINES[-1]}»\n-----END OPENSSH PRIVATE KEY-----",
}

IN_CODE = {
    "hashed": "create({ password: await bcrypt.hash('«Acorn!551»', 10), role: 'admin' })",
    "wrapped": 'let u = User { password: Some("«Kiesel-44»".into()), retries: 3 };',
    "arguments": 'command: ["serve", "--password", "«Fjord-5510»", "--port", "80"]',
    "browser test": "await page.getByLabel('Password').fill('«Play!wright9»');\nawait page.fill('#user-dob', '«1984-03-02»');\ncy.get('#search').type('shoes')",
    "browser snapshot": '- textbox "Date of birth" [ref=e14]: «03/22/1967»\n- button "Submit" [ref=e15]',
    "terraform plan": '  ~ password = "«Old-Anchor-1»" -> "«New-Anchor-2»"\n  ~ size     = "micro" -> "large"',
    "terraform variable": 'variable "admin_password" {\n  type    = string\n  default = "«Tf!Default8»"\n}',
    "print_r": "Array\n(\n    [password] => «Php!Dump4»\n    [group] => staff\n)",
    "var_dump": 'array(1) {\n  ["password"]=>\n  string(9) "«Var!Dump1»"\n}',
    "ldif": "uid: u4471\nuserPassword:: «e1NTSEF9a2V0dGxlZHJ1bTk5»",
    "multipart": 'Content-Disposition: form-data; name="password"\n\n«Mult1part!»\n--x',
    "secure string": '{"Name": "/prod/signing", "Type": "SecureString", "Value": "«zk2-Plover-88»"}',
    "lists under names": 'HEADER = ["team", "dob", "ssn"]\nROWS = [\n    ["red", "«1978-04-18»", «457219083»],\n    ["blue", "«1995-12-05»", None],\n]',
    "printed tuples": "('Dept', 'DOB')\n('Ops', datetime.datetime(«1976, 3, 4», 0, 0))\n('IT', '«1988-08-19»')",
    "names after tuples": 'pd.DataFrame([\n    ("red", «457219083»),\n    ("tin", «629401178»),\n], columns=["team", "ssn"])',
    "parametrize": '@pytest.mark.parametrize("ssn,valid", [\n    ("«457219083»", True),\n])',
    "merge": "MERGE INTO c USING (VALUES (1, '«1977-02-11»')) AS s (id, dob) ON c.id = s.id\nWHEN MATCHED THEN UPDATE SET plan = 'tin'\nWHEN NOT MATCHED THEN INSERT (id, password) VALUES (s.id, '«plum!482»');",
    "duplicate entry": "ERROR 1062 (23000): Duplicate entry '«5125550134»' for key 'users.phone'",
    "pydantic": "1 validation error for Signup\nssn\n  Input is taken [type=taken, input_value='«457219083»', input_type=str]",
    "default value": '<TextField name="dob" defaultValue="«1984-03-02»" />',
    "select as": "SELECT 1 AS id, '«457219083»' AS ssn, 'tin' AS plan",
}

WITHOUT_HEADER = {
    "tail": "$ tail -2 c.csv\nA12,«1967-04-21»,«6155550143»,«a@oakfield.example»,2023-05-01\nA13,1990-12-02,6155550987,,2024-01-19",
    "middle of a dump": "(41,'«1991-02-03»','«a@oakfield.example»','«5125550134»'),\n(42,'«1985-07-08»','«b@oakfield.example»',NULL),",
    "header of another date": "mail,team,hired\n«a@oakfield.example»,red,2004-03-30\n\n«b@oakfield.example»,tin,1999-01-04",
    "failing row": "DETAIL:  Failing row contains (12, «1979-03-03», «a@oakfield.example», null, 2025-02-02).",
    "pgpass": "db.internal:5432:orders:report:«Clay-pot-31»\n*:*:*:postgres:«devOnly99»",
    "htpasswd": "admin:«$apr1$x8Kd2Lq0$Zr5Tn1Vb7Mc3Xw9Ye4Uo6/»\nviewer:«{SHA}W6ph5Mm5Pz8GgiULbPgzG37mj9g=»",
}

SAMPLES = {**TABLES, **SQL, **KEYED, **IN_CODE, **WITHOUT_HEADER}

FIELDS = {"first_name": "person", "notes": "text", "party.code": "text"}
# Here only the field rules above give the values away.
RULED = {
    "yaml": "people:\n- first_name: «Zy»  # new\n  plan: gold\n  notes:\n  - «late»\n  - '«it''s due»'\nparty:\n  code: [«a1», \"«b\\u00fc»\"]\ncode: c3",
    "yaml block": "notes: |\n  «moved house\n  and: why»\nplan: gold",
    "form": "**First name:** «Zy»\nPlan: gold\n- Notes: «moved house»",
    "mysql \\G": "first_name: «Zy»\n      plan: gold\n     notes: «moved house»",
    "toml": '[party]\ncode = "«a\\"1»" # old\nnotes = """\n«moved house»\n"""\n[shop]\ncode = "b2"',
    "ini": "[user]\nfirst_name = «zy» ; new\nplan = gold",
    "env": "export FIRST_NAME=«Zy»\nNOTES='«moved house»'",
    "xml": '<a:party><code>«a&amp;1»</code><b first_name="«Zy»"/>\n<notes><![CDATA[«1 < 2»]]></notes></a:party><code>b2</code>',
    "xml cut off": "<user>\n<plan>gold</plan>\n<notes>«moved ho»",
    "logfmt": 'level=info first_name=«Zy» notes="«moved house»" plan=gold',
    "printed objects": "User(first_name='«Zy»', plan='gold')\n{ notes: '«moved house»', plan: 'tin' }",
    "sql": "INSERT INTO party (code, plan) VALUES ('«a1»', 'gold');\nSELECT 1 FROM notes WHERE plan = 'tin' AND first_name LIKE '%«Zy»%';",
    "aligned": "  first_name        notes  plan\n0         «Zy»  «moved house»  gold",
    "labels down the left": "| First name | «Zy» | Plan | Gold |\n|---|---|---|---|\n| Notes | «late» | Town | Ulm |",
    "json": '{\n  "first_name": "«Z\\u00fc»",\n  "notes": "«a \\"b\\"»"\n}',
    "csv": 'first_name,notes\n«Zy»,"«said ""no""»"',
}

CODE = [
    'password = password.encode("latin1")',
    'fields = ("username", "password", "email")\nordering = ("created", "updated", "id")',
    'password = form.get("password")\nold = user.getPassword("current")\nadd("--password", "-p")',
    'secret "api-keys" deleted\nMountVolume.SetUp failed: secret "web-tls" not found',
    "7,Desk lamp,1998-04-21,6155550143\n8,Office chair,2003-12-02,6155550987",
    "class User:\n    first_name: Optional[str] = None\n    notes: Notes\n    password: str",
    'def f(first_name, notes):\n    """Adds one.\n\n    Args:\n        first_name: What to call them\n        notes: Free text\n    """',
    "first_name = name\nnotes = form.notes\nuser = User(first_name=first, notes=text)",
    "interface User {\n  first_name: string;\n  notes: string[]\n}\nconst u = { first_name: name, notes: row.notes }",
    "type User struct {\n\tFirstName  string\n\tPassword   Hashed\n\tNotes      []Note\n}",
    'run("INSERT INTO c (first_name, password) VALUES (%s, %s)", (name, secret))',
    "q = f\"UPDATE c SET notes = '{notes}' WHERE first_name = '\" + name + \"'\"",
    "<td>{user.name}</td><notes>{{ notes }}</notes>",
    "Usage: add <first_name> <notes> to the list",
    "| Field | Type |\n|---|---|\n| id | int |\n| password | varchar(255) |\n| first_name | text |",
    "| Option | Description |\n|---|---|\n| password | Login |\n| port | Where |",
    "VGhlIG1lZXRpbmcgaGFzIG1vdmVkIHRvIFR1ZXNkYXkgYXQgMTAsIGluIHJvb20g\nNDIgb24gdGhlIHRoaXJkIGZsb29yLg==",
    "Notes\n-----\nRead this first",
    "-----BEGIN CERTIFICATE-----\n{}\n-----END CERTIFICATE-----".format("\n".join(KEY_LINES)),
    "9f2c41d07be8a6355c1e9d04f7b2a8c6e03d5f1b49a7c28e6d0f3b5a1c7e9d24\n" * 2,
]
