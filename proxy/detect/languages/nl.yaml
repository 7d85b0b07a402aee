# Dutch. README.md in this folder says what each list is for.

names:
  introductions: mijn naam is, ik heet
  salutations: dhr, mevr, mevrouw, meneer
  sign_offs: groet, groeten
  labels: voornaam, achternaam
  honorifics: dhr, mevr, mevrouw, meneer, heer
  particles: den, op, ten, ter, van

labels:
  address: adres
  birth_date: geboortedatum
  phone: telefoon, mobiel
  call: bel, mijn nummer
  card: kaart
  document: paspoort, paspoortnummer, rijbewijs, identiteitskaart
  password: wachtwoord
  fillers: op
  member_id: polisnummer, personeelsnummer
  bank_account: rekeningnummer, rekening
  card_expiry: geldig tot, vervaldatum
  username: gebruikersnaam
  plate: kenteken
  other: bestelling, factuur, bedrag

dates:
  months: januari, februari, maart, mrt, april, mei, juni, juli, augustus, september, oktober,
    november, december

addresses:
  street_ending: straat, laan, plein, gracht, baan, kade, dijk, singel, steeg, dreef
  particles: van, aan
  countries: nederland

locale:
  countries: NL, BE
  common_words: ik, mijn, het, een, niet, graag, bedankt, voor, mij

columns:
  people: naam, klant
