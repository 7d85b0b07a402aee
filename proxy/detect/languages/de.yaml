# German. README.md in this folder says what each list is for.

names:
  introductions: mein name ist, ich heiße, ich heisse
  salutations: herr, herrn, frau
  sign_offs: grüße, grüßen, gruß
  kinds: vor, nach, familien
  honorifics: herr, herrn, frau, hr, fr, doktor
  particles: der, vom, von, zu, zur
  other_columns: ort, stadt, land

labels:
  address: adresse, anschrift, lieferadresse, rechnungsadresse, straße, strasse, wohnhaft, wohne,
    wohnt
  postcode: plz, postleitzahl
  birth_date: geburtsdatum, geburtstag, geboren, geb, geburtsdat, gebdat
  phone: telefon, mobil, handy, rufnummer, festnetz
  call: anrufen, ruf, rufen, erreichbar, erreichen, meine nummer
  card: kreditkarte, kreditkarten, karte, karten
  code: prüfnummer, geheimzahl
  document: reisepass, passnummer, pass nr, führerschein, fuehrerschein, patientennummer,
    versichertennummer, krankenversichertennummer, krankenversicherungsnummer, kvnr,
    personalausweis, ausweis
  password: passwort, kennwort
  fillers: nummer, ist, lautet, mich, uns, unter, am

dates:
  months: januar, februar, märz, maerz, mrz, april, mai, juni, juli, august, september, oktober,
    november, dezember

addresses:
  street_ending: straße, strasse, str, weg, platz, gasse, allee, damm, ufer, chaussee, steig, pfad
  street_ending_with_town: ring, markt, graben, wall, hof, berg
  street_opening: straße der, straße des, strasse der, strasse des, platz der, platz des
  particles: von, der, den, am, an, im, ob, bei
  units: wohnung, whg, etage, stiege, top
  countries: deutschland, österreich, schweiz
  never_in_names: und, oder, ist, bitte, seit, ab, um, bis, nach, mit, für, die, das, ein, eine,
    einen, einem, dem
