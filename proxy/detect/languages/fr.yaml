# French. README.md in this folder says what each list is for.

names:
  introductions: je m'appelle, mon nom est
  salutations: mme, mlle, monsieur, madame
  sign_offs: cordialement
  labels: prénom, prenom, nom de famille
  honorifics: monsieur, madame, mademoiselle, mme, mlle
  particles: de, des, du, la, le
  personal_before: cliente, patiente, collègue, je suis, mon fils, ma fille, mon mari, ma femme
  form_labels: nom
  spelling: s'écrit, épelle
  spelling_links: comme
  medical_nouns_before: maladie, syndrome, signe, manœuvre, lymphome, sonde

labels:
  postcode: code postal
  birth_date: date de naissance, naissance, né le, née le
  call: appelez, appeler, joignable, portable, mon numéro
  card: carte
  document: passeport, permis de conduire, carte d identité, cni
  password: mot de passe
  fillers: numéro, est, au, le
  member_id: matricule, numéro d adhérent, numéro de police, numéro d assuré
  bank_account: compte, numéro de compte, rib
  bank_branch: code banque, code guichet
  card_expiry: date d expiration, expire le
  card_code: cryptogramme
  username: identifiant, nom d utilisateur, utilisateur
  plate: immatriculation, immatriculé, immatriculée, plaque
  loose_password: mdp
  conjunctions: et, ou
  other: commande, facture, colis, montant
  serial: numéro de série
  asset: numéro d inventaire

dates:
  months: janvier, février, mars, avril, mai, juin, juillet, août, septembre, octobre, novembre,
    décembre

numbers:
  digits: zéro, un, deux, trois, quatre, cinq, six, sept, huit, neuf

addresses:
  street_opening: rue, avenue, av, boulevard, bd, blvd, chemin, impasse, allée, quai, cours, place,
    route
  opening_in_lower_case: rue, chemin, impasse, quai
  particles: de, du, des, la, le, les, sur, sous, en, à
  units: appt, app, bât, bâtiment
  countries: suisse
  never_in_names: et, est, pour

clinical:
  facility_openings: hôpital, clinique, centre hospitalier, chu

locale:
  countries: FR, BE, CH
  common_words: je, vous, mon, est, pour, merci, bonjour, avec, nous, pas, une, au, moi

columns:
  people: nom, nom complet, titulaire
