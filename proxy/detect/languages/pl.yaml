# Polish. README.md in this folder says what each list is for.

names:
  introductions: nazywam się, mam na imię
  sign_offs: pozdrawiam
  labels: imię, nazwisko
  honorifics: pani

labels:
  birth_date: urodzenia, urodzony, urodzona, urodziłem się, urodziłam się, data ur
  phone: telefonu, kom, komórka
  call: zadzwoń, mój numer
  card: karta, karty
  document: paszport, paszportu, prawo jazdy, prawa jazdy, dowód osobisty, dowodu osobistego,
    numer dowodu, numer dowodu osobistego
  password: hasło
  fillers: numer
  bank_account: numer konta, nr konta, rachunek, numer rachunku, nr rachunku
  username: nazwa użytkownika
  plate: numer rejestracyjny, nr rejestracyjny

dates:
  months: stycznia, lutego, marca, kwietnia, maja, czerwca, lipca, sierpnia, września, października,
    listopada, grudnia

addresses:
  street_opening: ul, ulica, ulicy, plac, pl, aleja, aleje, alei, al, osiedle
  opening_in_lower_case: ul, ulica, ulicy
  particles: nad, pod
  units: lok, lokal
  countries: polska

locale:
  countries: PL
  common_words: mój, moje, proszę, jest, się, dzień, dziękuję, nie, mnie
