# French. README.md in this folder says what each list is for.

names:
  introductions: je m'appelle, mon nom est
  salutations: mme, mlle, monsieur, madame
  sign_offs: cordialement
  labels: prénom, prenom, nom de famille
  honorifics: monsieur, madame, mademoiselle, mme, mlle
  particles: de, des, du, la, le

labels:
  postcode: code postal
  birth_date: date de naissance, naissance, né le, née le
  call: appelez, appeler, joignable, portable, mon numéro
  card: carte
  document: passeport, permis de conduire, carte d identité, cni
  password: mot de passe
  fillers: numéro, est, au, le

dates:
  months: janvier, février, mars, avril, mai, juin, juillet, août, septembre, octobre, novembre,
    décembre

addresses:
  street_opening: rue, avenue, av, boulevard, bd, blvd, chemin, impasse, allée, quai, cours, place,
    route
  opening_in_lower_case: rue, chemin, impasse, quai
  particles: de, du, des, la, le, les, sur, sous, en, à
  units: appt, app, bât, bâtiment
  countries: suisse
  never_in_names: et, est, pour
