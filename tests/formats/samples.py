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

SAMPLES = {**TABLES, **SQL, **KEYED}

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
