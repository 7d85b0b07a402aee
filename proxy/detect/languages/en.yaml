# English. README.md in this folder says what each list is for.

names:
  introductions: my name is, my name's
  salutations: dear, mr, mrs, ms, dr
  sign_offs: regards, sincerely, thanks, cheers, best
  labels: forename, fname, lname, cardholder
  kinds: first, last, given, family, middle, full, sur, maiden, legal, customer, patient, contact,
    employee, holder, guest, passenger
  honorifics: mr, mrs, ms, miss, mx, dr, prof, professor, doctor, sir, dame, madam, rev
  roles: sales, staff, service, friend, friends, guest, client, manager, reader, all
  other_columns: city, town, state, county, country, region, location, plan, tier, status, type,
    category, product, color, colour, department, role

labels:
  address: address, addr, address line, street, street line, lives at, live at, living at, lives on,
    live on, resides at, residing at, located at, ship to, shipped to, deliver to, delivered to
  postcode: zip, zip code, post code, postal code
  birth_date: date of birth, dob, d o b, birth date, birth day, birth, bday, born
  phone: phone, telephone, tel, tele, cellphone, mobile, fax, telefax, gsm, landline, whatsapp,
    msisdn, hotline, helpline, pager, caller id, contact number, contact no, wa me
  call: call, called, calling, cell, mob, ph, dial, ring, text me, text us, text him, text her,
    texted, sms, reach, reached, reachable, contact, answering, messages to, message me, voicemail,
    callback, desk, my number, his number, her number, our number, your number, their number,
    new number
  card: card, credit card, debit card, cc, ccn, cc num, pan, visa, mastercard, amex, maestro,
    american express, diners, jcb, unionpay
  iban: iban
  code: cvv, cvc, security code, pin code, pin number, pin, verification code, one time code, otp
  document: passport, driver s license, driver s licence, driver license, driver licence,
    driving license, driving licence, license number, licence number, license no, licence no, dl no,
    dl number, dln, driver lic, driver s lic, medical record, mrn, med rec, mr no, mr number,
    patient id, patient number, patient no, health record, chart number, hospital number, medicare,
    medicaid, health insurance, health card, insurance id, national id, national identity,
    national identification, identity card, identity number, id card, government id, personal id,
    state id, nric, voter id, green card, residence permit, social security, ssn, tax id,
    tax identification, taxpayer id, taxpayer identification, tax number, tin
  password: password, passwd, passphrase, passcode
  fillers: number, numbers, num, nums, nbr, no, nos, nr, n, id, code, card, value, is, was, are, to,
    at, on, as, me, us, him, her, them, my, new, now, home, work, office, primary, main, direct,
    cell, mobile, phone, raw, full, reads, it's

dates:
  months: january, february, march, april, may, june, july, august, september, october, november,
    december

addresses:
  street: street, st, road, rd, avenue, ave, boulevard, blvd, lane, ln, parkway, pkwy, highway, hwy,
    crescent
  street_if_capitalised: drive, dr, way, place, pl, court, ct, close, terrace, ter, square, sq,
    circle, cir, trail, trl, plaza, alley, gardens, grove, mews, parade, park, row, walk, hill,
    hills, green, gate, loop, pike, turnpike, freeway, expressway, crossing, heights, ridge, quay,
    wharf, embankment, esplanade, broadway, cove, view, rise, vale, meadows, commons, estate,
    estates, landing, manor, circus, causeway, cres, av
  particles: upon, on
  units: apartment, apt, suite, ste, unit, flat, floor, fl, room, rm, building, bldg
  countries: usa, us, united states, united states of america, uk, united kingdom, england,
    scotland, wales, ireland, canada, australia, new zealand, germany, austria, switzerland, france,
    belgium, netherlands, the netherlands, spain, portugal, italy, poland, sweden, norway, denmark,
    finland, czech republic, brazil, mexico, india
  never_in_names: a, an, the, and, or, but, if, of, on, in, at, to, for, from, by, with, as, is,
    are, was, were, be, been, it, its, this, that, these, those, my, your, our, his, her, their, i,
    we, you, he, she, they, not, no, so, than, then, there, per, each, every, all, any, some, more,
    other, same, one, has, have, had, will, would, can, could, should, please, thanks, thank,
    regards, dear, hi, hello, call, tel, phone, fax, mobile, email, mail, when, where, which, who,
    what, how, down, up, across, off, into, over, near, minute, minutes, min, hour, hours, day,
    days, week, weeks, year, years, mile, miles, km, feet, meters, blocks, times, am, pm, people,
    cars, gb, tb, mb, bit, bits, byte, bytes, line, lines, error, true, false, none, null, monday,
    tuesday, wednesday, thursday, friday, saturday, sunday
