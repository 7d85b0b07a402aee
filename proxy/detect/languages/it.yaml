# Italian. README.md in this folder says what each list is for.

names:
  introductions: mi chiamo
  salutations: signor, signora, dott
  sign_offs: saluti
  labels: cognome
  honorifics: signor, signore, signora, sig, dott, dottor, dottoressa
  particles: dal, degli, dei, della, di
  personal_before: paziente, mio figlio, mia figlia
  medical_nouns_before: malattia, morbo, segno, manovra

labels:
  address: indirizzo
  birth_date: nascita, nato il, nata il, nato a, nata a
  phone: cellulare
  call: chiama, chiamami, mio numero
  card: carta
  document: passaporto, patente, carta d identità, tessera sanitaria
  fillers: il
  member_id: polizza, matricola
  bank_account: conto, conto corrente
  card_expiry: scadenza
  card_code: codice di sicurezza
  username: nome utente, utente
  vin: telaio
  plate: targa, targata, targato
  conjunctions: e
  other: ordine, fattura, importo

dates:
  months: gennaio, febbraio, marzo, aprile, maggio, giugno, luglio, agosto, settembre, ottobre,
    novembre, dicembre

addresses:
  street_opening: via, viale, piazza, piazzale, corso, vicolo, strada, largo, contrada, rotonda,
    borgo, lungomare
  opening_in_lower_case: piazza, viale
  particles: della, delle, dei, degli, di
  units: scala, interno, appartamento, piano
  countries: italia

clinical:
  facility_openings: ospedale, policlinico, azienda ospedaliera
  after_age: anni

locale:
  countries: IT
  common_words: mio, mia, grazie, sono, che, buongiorno, vorrei, della, ciao

columns:
  people: nome, nominativo
