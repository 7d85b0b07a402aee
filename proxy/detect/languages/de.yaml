# German. README.md in this folder says what each list is for.

names:
  introductions: mein name ist, ich heiße, ich heisse
  salutations: herr, herrn, frau
  sign_offs: grüße, grüßen, gruß
  kinds: vor, nach, familien
  honorifics: herr, herrn, frau, hr, fr, doktor
  particles: der, vom, von, zu, zur
  other_columns: ort, stadt, land
  personal_before: name ist, ich bin, ich heiße, kunde, kundin, patientin, mitarbeiter,
    mitarbeiterin, kollege, kollegin, mein sohn, meine tochter, mein mann, mein chef
  spelling: buchstabiert, buchstabiere
  spelling_links: wie
  medical_nouns_after: syndrom, krankheit, katheter, lymphom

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
  id: steuernr, ausweisnummer, versicherungsnummer, sozialversicherungsnr
  member_id: personalnummer, mitarbeiternummer, mitgliedsnummer, matrikelnummer,
    versicherungsschein, versicherungsscheinnummer, policennummer
  bank_account: konto, kontonummer, kto, blz, bankleitzahl, girokonto, depotnummer
  card_expiry: gültig bis, ablaufdatum
  card_code: kartenprüfnummer, prüfziffer, sicherheitscode
  username: benutzername, benutzer, nutzername, anmeldename, benutzerkennung
  vin: fahrgestellnummer, fahrzeug identifizierungsnummer
  plate: kennzeichen, nummernschild, autokennzeichen
  vehicle: auto, fahrzeug, pkw, unfall
  conjunctions: oder, und
  other: bestellung, bestellnummer, rechnung, rechnungsnummer, auftrag, sendung, betrag
  serial: seriennummer
  asset: inventarnummer

dates:
  months: januar, februar, märz, maerz, mrz, april, mai, juni, juli, august, september, oktober,
    november, dezember

numbers:
  digits: null, eins, zwei, drei, vier, fünf, sechs, sieben, acht, neun

addresses:
  street_ending: straße, strasse, str, weg, platz, gasse, allee, damm, ufer, chaussee, steig, pfad
  street_ending_with_town: ring, markt, graben, wall, hof, berg
  street_opening: straße der, straße des, strasse der, strasse des, platz der, platz des
  particles: von, der, den, am, an, im, ob, bei
  units: wohnung, whg, etage, stiege, top
  countries: deutschland, österreich, schweiz
  never_in_names: und, oder, ist, bitte, seit, ab, um, bis, nach, mit, für, die, das, ein, eine,
    einen, einem, dem

clinical:
  facility_openings: klinikum, klinik, krankenhaus, universitätsklinikum, pflegeheim
  place_labels: wohnort, geburtsort
  after_age: jahre alt, jährige, jähriger

locale:
  countries: DE, AT, CH
  common_words: ich, und, nicht, meine, mein, bitte, ist, sie, unter, danke

columns:
  people: kunde, kundin, mitarbeiter, mitarbeiterin, ansprechpartner, kontoinhaber, empfänger
  qualifiers: privat, geschäftlich
