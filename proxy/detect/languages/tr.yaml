# Turkish. README.md in this folder says what each list is for.

names:
  telltale_words: ve, bir, bu, ile, için, çok, daha, olarak, olan, gibi, sonra, önce, göre, ise,
    veya, kadar, üzere, benim, merhaba, lütfen, dün, bugün, yok, oldu, eder, etti, edildi, istiyorum,
    misiniz, misiniz?, misin, misin?, musunuz, musunuz?
  introductions: benim adım, ismim
  labels: ad soyad, adı soyadı, soyadı, soyad
  personal_before: adım, ismim, sayın, müşteri, müşterimiz, hasta, eşim, oğlum, kızım
  personal_after: bey, hanım
  honorifics: bey, hanım

labels:
  address: adresim, adresi, adresimiz, adresiniz, adresine, adresime, ikametgah
  postcode: posta kodu, posta kodum
  birth_date: doğum, doğum tarihi, doğum tarihim, doğum tarihiniz, doğum günüm, doğum günü
  born_after: doğumlu, doğumluyum, doğdum, doğdu, tarihinde doğdum
  phone: telefonum, telefonunuz, cep telefonu, cep telefonum, cep numaram, cep no, cep tel, cebim
  call: numaram, ulaşabilirsiniz, ulaşın, arayın, irtibat, iletişim
  card: kart, kartım, kartı, kartımın, kredi kartı
  code: doğrulama kodu, onay kodu, sms kodu
  document: pasaport, pasaportum, ehliyet, ehliyetim, sürücü belgesi
  id: tc, t c, tc no, tcm, kimliğim, vergi no, vergi numarası, vergi numaram, vkn, sgk, seri no,
    protokol no, hasta no
  member_id: sicil no, sicil numarası, sicil numaram, öğrenci no, öğrenci numaram, öğrenci numarası,
    poliçe no, poliçe numarası, poliçe numaram, personel no, personel numarası, personel numaram
  bank_account: hesap, hesabım, hesabı, hesabıma
  bank_branch: şube kodu
  expiry: son kullanma, son kullanma tarihi, son kullanım tarihi, skt
  card_code: güvenlik kodu
  username: kullanıcı adı, kullanıcı adım, kullanıcı adınız, kullanıcım
  vin: şasi
  plate: plaka, plakam, plakası
  loose_password: şifre, şifrem, şifresi, şifreniz, şifremi, parola, parolam, parolası
  fillers: numarası, numaram, numaranız, numaramız, numaralı, bilgim, ise, da, şu, si
  other: sipariş, takip, fatura, kargo, tutar, referans
  customer_id: müşteri no, müşteri numaram, müşteri numarası, abone no, abone numaram
  conjunctions: ve, veya
  records: hesabınız, hesabınıza, sigorta, poliçe
  serial: seri numarası, seri numaram
  asset: demirbaş, envanter no, envanter numarası
  hardware: mac adresi
  extension: dahili
  asset_hint: etiketi
  equipment: laptopum, bilgisayar, bilgisayarım, dizüstü

dates:
  months: ocak, şubat, mart, nisan, mayıs, haziran, temmuz, ağustos, eylül, ekim, kasım, aralık

addresses:
  street_ending: caddesi, sokak
  street_parts: mahallesi, mahalle, mah, mh, caddesi, cadde, cad, cd, sokak, sokağı, sok, sk,
    bulvarı, bulvar, bulv, blv, sitesi, apartmanı, konutları
  minor_parts: no, numara, daire, kat, blok, apt, d, k, iç, kapı, köyü, yolu
  stop_words: adres, adresim, adresi, adresimiz, adresiniz, yeni, teslimat, fatura, ev, iş, lütfen,
    merhaba, ben, telefon, telefonum, tel, cep, tl, lira, kargo, kargoyu, siparişi, siparişimi, tc

locale:
  countries: TR
  common_words: merhaba, ben, benim, lütfen, için, bir, ve, ile, bana, teşekkürler, numaram,
    istiyorum, bey, hanım, rica
  letters: ğ, ı, ş, İ
