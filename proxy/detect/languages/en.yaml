# English. README.md in this folder says what each list is for.

names:
  introductions: my name is, my name's
  salutations: dear, mr, mrs, ms, dr
  sign_offs: regards, sincerely, thanks, cheers, best
  code_notes: todo, fixme, hack, xxx, note
  labels: forename, fname, lname, cardholder
  kinds: first, last, given, family, middle, full, sur, maiden, legal, customer, patient, contact,
    employee, holder, guest, passenger
  honorifics: mr, mrs, ms, miss, mx, dr, prof, professor, doctor, sir, dame, madam, rev
  roles: sales, staff, service, friend, friends, guest, client, manager, reader, all, sirs
  other_columns: city, town, state, county, country, region, location, plan, tier, status, type,
    category, product, color, colour, department, role
  personal_before: name is, name's, i am, i'm, i’m, dear, regards, sincerely, customer, patient,
    client, employee, colleague, coworker, tenant, applicant, claimant, policyholder, cardholder,
    account holder, passenger, caller, attendees, assignee, assigned to, attn, new hire, intern,
    nurse, my son, my daughter, my wife, my husband, my friend, my boss, my mother, my father,
    my mum, my mom, my dad, my brother, my sister, my partner, my girlfriend, my boyfriend,
    my fiancé, my fiancée, my ex, my neighbour, my neighbor, my landlord, my manager, my co-worker,
    my cousin, my aunt, my uncle, my niece, my nephew, my grandson, my granddaughter, my roommate,
    my flatmate, my student, my teacher, my therapist, my lawyer, my accountant, my assistant,
    our son, our daughter, our candidate, insured, supervisor, signed by, booked under,
    booking under, reserved for, results for, invoice for, appointment for, booking for, refund for,
    prescription for, starter, starters
  personal_after: from accounting, from accounts, from finance, from hr, from legal, from marketing,
    from payroll, from sales, from support, in accounting, in accounts, in hr, in payroll,
    my colleague, my boss, my manager, our customer, our client, our new, dob, no relation, is my,
    is our, was my, was our, in my class, in our office, in our team, on our team, on my team,
    's account, 's address, 's appointment, 's booking, 's claim, 's email, 's invoice, 's order,
    's password, 's phone, 's salary, 's treatment plan, 's care plan, 's lab results,
    's test results, 's appraisal, 's payslip, 's timesheet, 's application, 's manager, 's shift,
    's sales figures, 's mortgage, 's next of kin, 's expenses, is off sick, is on leave
  topic_keys: query, q, search, topic, title, subject, term, keyword, question, prompt, input, text,
    content, book, novel, film, movie, song, recipe, dish, brand, algorithm, example, hint
  own_address: i live, we live, i work, i am at, i'm at, my, our, ship, deliver, send, moved, moving
  medical_nouns_after: disease, syndrome, palsy, lymphoma, sarcoma, carcinoma, tumour, tumor,
    ataxia, aphasia, dystrophy, thyroiditis, encephalopathy, neuroma, diverticulum, contracture,
    malformation, catheter, cannula, forceps, retractor, manoeuvre, maneuver, fundoplication,
    anastomosis, osteotomy, incision, reflex, triad
  technical_nouns: equation, theorem, lemma, conjecture, inequality, axiom, paradox, algorithm,
    transform, polynomial, integral, coefficient, constant, entropy, divergence, decomposition,
    factorisation, factorization, approximation, interpolation, regression, estimator, similarity,
    tensor, manifold, spline, wavelet, cipher, oscillator, interferometer, scattering, oxidation,
    rearrangement, olefination, amination, cycloaddition, postulate, eigenvalue, criterion
  loosely_technical_nouns: test, method, model, law, rule, act, effect, filter, formula, distance,
    distribution, correlation, error, reaction, coupling, process, cycle, curve, index, statistic,
    scheme, solver, implementation, key exchange, code, operator, condition, limit, diagram, scale,
    theory, hypothesis, principle, experiment, doctrine, potential, function, matrix, correction
  spelling: spell, spelled, spelt, spelling, that's, that is, surname, last name, first name,
    my name
  spelling_links: as in, for, like
  topic_before: wrote about, book about, book by, novel by, poem by, song by, essay on, essay about,
    paper on, film about, documentary about, documentary on, biography of, named after, quote by,
    quote from, quoting, in the style of, fan of, inspired by, statue of, portrait of, works of,
    to paraphrase, quotes, citing, reading order for
  commands: summarise, summarize, analyse, analyze, paraphrase, rephrase, critique, contrast,
    compare, explain, describe, discuss, outline, brief, translate, rewrite, refactor, proofread,
    visualise, visualize, categorise, prioritise, recap, retell, cite, prove, derive, implement
  everyday: will, hope, grace, mark, bill, rose, joy, faith, pat, sue, rob, dawn, frank, jack,
    chase, hunter, summer, sky, river, ray, gene, drew, grant, penny, sandy, rich, guy, nick, art,
    lane, max, pearl, holly, amber, autumn, carol, miles, chip
  before_a_person: ping, ask, asked, tell, told, cc, email, call, thanks, thank, remind, invite, hi,
    hey, hello, spoke to, spoke with, talk to, assign to, check with
  after_a_person: said, says, asked, called, emailed, wants, thinks, sent, wrote, told, mentioned,
    joined, will send, will take, will follow, to send, to follow, is on leave,
    is on holiday, is on vacation, is on call, is out, is off, is away, is sick, is working,
    has not, hasn't, can't, didn't
  ordinary_endings: ology, ectomy, otomy, oscopy, ography, opathy, plasty, aemia, plasia
  informal: my friend, my son, my daughter, my wife, my husband, my dad, my mum, my mom, my brother,
    my sister, my partner, my boss, my colleague, my neighbour, my neighbor, hey it's, hi it's,
    hey its, hi its, hi this is, hey this is, hello this is, yeah it's, yes it's, yeah this is,
    yes this is, speaking with, speaking to, spoke to, spoke with, talking to, name was, name's,
    message is for, under the name, mister, missus, his name is, her name is
  relatives: son, daughter, brother, sister, cousin, wife, husband, partner, niece, nephew, grandson,
    granddaughter, aunt, uncle, friend, neighbour, neighbor
  groups: class, team, office, department, household, building, tutor group, ward
  after_subject: is my, is our, was my, was our
  contact_cards: begin:vcard

labels:
  address: address, addr, address line, street, street line, lives at, live at, living at, lives on,
    live on, resides at, residing at, located at, ship to, shipped to, deliver to, delivered to,
    addresses, send it to, mail it to, moved to, moving to, residence, staying at, physical address,
    shipping to, we shipping, risk location, property at, house number and street, late of,
    lives out at, addressed to
  postcode: zip, zip code, post code, postal code, eircode, pincode
  birth_date: date of birth, dob, d o b, birth date, birth day, birth, bday, born, you were born in,
    memorable date
  phone: phone, telephone, tel, tele, cellphone, mobile, fax, telefax, gsm, landline, whatsapp,
    msisdn, hotline, helpline, pager, caller id, contact number, contact no, wa me, telf, telfs,
    telef, viber, wechat
  call: call, called, calling, cell, mob, ph, dial, ring, text me, text us, text him, text her,
    texted, sms, reach, reached, reachable, contact, answering, messages to, message me, voicemail,
    callback, desk, my number, his number, her number, our number, your number, their number,
    new number, best number, good number, daytime number, evening number, direct line, contactable,
    number on file, hp, handphone, at home on, at work on, zelle, gpay, phonepe, paytm, gcash,
    mpesa, m pesa
  card: card, credit card, debit card, cc, ccn, cc num, pan, visa, mastercard, amex, maestro,
    american express, diners, jcb, unionpay, visa number
  iban: iban
  code: cvv, cvc, security code, pin code, pin number, pin, verification code, one time code, otp,
    access code, door code, gate code, alarm code, unlock code, auth code, authentication code,
    authenticator code, mfa code, sms code, reset code, recovery code, backup code, tpin, mpin, puk,
    passcode, pass code, security number, 2fa code, login code, key safe, lockbox code,
    lock box code, entry code, keypad code, session code, confirmation pin, backup codes,
    recovery codes, buzzer code, puk code, passnumber, activation code, activation key,
    enrolment code, enrollment code, lockbox, unlocks with, screen lock, lock code, gate combo,
    personal code, bypass code, setup key, recovery key, filevault key, six digit code, share code,
    port out pin, protection pin, digit pac, garage keypad, door keypad, enrolment token,
    enrollment token
  document: passport, driver s license, driver s licence, driver license, driver licence,
    driving license, driving licence, license number, licence number, license no, licence no, dl no,
    dl number, dln, driver lic, driver s lic, medical record, mrn, med rec, mr no, mr number,
    patient id, patient number, patient no, health record, chart number, hospital number, medicare,
    medicaid, health insurance, health card, insurance id, national id, national identity,
    national identification, identity card, identity number, id card, government id, personal id,
    state id, nric, voter id, green card, residence permit, social security, ssn, tax id,
    tax identification, taxpayer id, taxpayer identification, tax number, tin, hospital no,
    tax identifier, passports, licence num, license num, oln, operator license, voter card,
    chart no, chart is
  password: password, passwd, passphrase, passcode
  fillers: number, numbers, num, nums, nbr, no, nos, nr, n, id, code, card, value, is, was, are, to,
    at, on, as, me, us, him, her, them, my, new, now, home, work, office, primary, main, direct,
    cell, mobile, phone, raw, full, reads, it's, were, remains, still, will be, should be, listed,
    shown, recorded, says, going to be
  id: sss, philhealth, pag ibig, umid, gsis, nin, bvn, cnic, nic no, nic number, ktp, nik, npwp,
    mykad, ic number, ic no, fin number, fin no, hkid, emirates id, iqama, civil id, qid,
    ird number, ird no, social, ohip, ramq, phn, chi number, chi no, ihi, uan, epic no, epic number,
    abha, kra pin, cccd, cmnd, uscis, alien number, alien registration, brp, visa number,
    known traveler, ktn, npi, dea number, dod id, mbi, hicn, id number, id no,
    identification number, tax reference, tax ref, tax payer, driver number, drivers lic, lic no,
    licence, license, uhid, ration card no, ration card number, dl
  member_id: employee id, employee number, employee no, emp id, emp no, staff id, staff number,
    staff no, personnel number, payroll number, payroll no, payroll id, badge id, badge number,
    badge no, member id, member number, member no, membership number, membership no, membership id,
    subscriber id, subscriber number, beneficiary id, insurance number, insurance no, policy number,
    policy no, policy id, policy, student id, student number, student no, pension number,
    frequent flyer, member, subscriber, employee, badge, policy ref, policy reference,
    cardholder id, enrollee id, plan id, banking id, health plan, pension id, patient ref, pol,
    participant number, participant id, group number, group no, grp, certificate no,
    certificate number, plan number, plan no, agreement number, agreement no, nhi, folio,
    payroll ref, emp code, employee code, teller id, ip no, clock no, clock number, emp
  bank_account: account, account number, account no, acct, acc no, acc number, a/c, bank account,
    routing, routing number, routing no, aba, rtn, sort code, sortcode, bsb, micr, roll number,
    loan number, loan no, mortgage number, mortgage no, acc, loan, line of credit,
    certificate of deposit, ira, s/c, dda, nsc, r/t, a/n
  bank_hint: checking, chequing, savings, bank details, direct deposit, ach, brokerage, chkg,
    money market, heloc, demat, bankgiro, plusgiro, ffc, nuban
  bank_branch: transit number, transit no, transit, institution number, institution no, branch code,
    branch number, bank code, institution
  expiry: exp, expiry, expiry date, exp date, valid thru, good thru, exp. date
  card_expiry: expires, expiring, expire, expired, expiration, expiration date, valid until,
    valid through, valid to, valid till, good through, good until, good to, valid from, valid, runs out,
    run out, good till, expires on, date on it, date on the card, validity
  expiry_part: exp month, exp year, expiry month, expiry year, expiration month, expiration year
  card_code: csc, cid, cvn, sec code, on the back, back of the card, back of my card,
    back of your card, card code, card verification, digit code, the code, digit number,
    digit security, signature strip, last three digits, three digits, on the front, last three
  username: username, user name, user id, user, login, login id, login name, logon, logon name,
    account name, sam account name, samaccountname, screen name, display name, nickname, handle,
    gamertag, netid, network id, uid, ad account, windows account, domain account, logged in as,
    log in as, logs in as, signed in as, sign in as, creds, online id, apple id, psn, steam account,
    xbox, sso id, lan id, user account, ldap, to sign in, to log in, posts as, upn
  social: insta, instagram, ig, twitter, tiktok, telegram, snapchat, snap, discord, skype, slack,
    github, reddit, venmo, cash app, paypal, linkedin, facebook, wechat, line id, kakao, cashtag
  hardware: mac address, mac addr, mac, physical address, hardware address, hwaddr, bssid, imei,
    imsi, meid, iccid, sim number, physical addr, mac id
  vin: vin, chassis, vehicle identification
  plate: license plate, licence plate, number plate, plate number, plate no, registration plate,
    vehicle registration, car registration, vehicle reg, car reg, vehicle number, vehicle no, rego,
    vrm, vrn
  plate_hint: plate, registration, reg, tag, license, licence, lic
  vehicle: car, vehicle, van, truck, suv, sedan, motorcycle, motorbike, driver, driving, drove,
    parked, parking, collision, accident, rear ended, towed, insured, ford, toyota, honda, nissan,
    bmw, audi, volkswagen, vw, mercedes, vauxhall, hyundai, kia, tesla, subaru, chevrolet, chevy,
    mazda, jeep, volvo, peugeot, renault, skoda, lexus, fiat, excess, motor, ute, lorry, pickup,
    trailer, scooter, hatchback, bike, dvla, dmv
  wallet: wallet, bitcoin, btc, ethereum, eth, usdt, usdc, tron, trc, solana, sol, litecoin, ltc,
    dogecoin, doge, xrp, ripple, monero, xmr, crypto, coinbase, binance, metamask
  seed_phrase: seed, recovery phrase, recovery words, backup phrase, secret phrase, mnemonic
  loose_password: pw, pwd, pass, temp pass, wifi key, wi-fi key, wpa key, wpa2 key, network key,
    wpa2, wpa3, wi-fi code, wifi code
  security_answer: memorable word, memorable information, security word, secret word,
    security answer, secret answer, verbal password, telephone password, code word, question answer,
    security phrase, your first pet, your first school, your childhood pet, you were born in,
    city were you born in, town were you born in, memorable place, memorable name,
    answer to your security question, you grew up on, your favourite teacher, your favorite teacher,
    your first car
  other: claim, case, invoice, order, ticket, reference, tracking, amount, balance, total
  customer_id: customer id, customer number, customer no, customer ref, customer reference,
    client number, client no, cif, claim, claim number, claim no, claim id, claim ref,
    claim reference, loyalty number, rewards number, qq, clm
  banking: bank, banking, deposit, transfer, wire, payment, payments, loan, mortgage, branch,
    overdraft, debit, refund, salary, payroll, remit, beneficiary, payee, savings, checking,
    routing, iban, statement, account, accounts, pay, paid, deposits, transferred, transfers, wired,
    loans, banks, payable, balance, funds, sort, isa, bacs
  other_schemes: po, so, sku, upc, ean, gtin, isbn, issn, asin, doi, pmid, cas, rma, awb, bol, ups,
    usps, dhl, pnr, utr, vat, gst, abn, acn, duns, cik, cusip, isin, aws, pr, ci, cve, rfc, pid,
    tcp, ip, usb, pci, ndc, cpt, icd, nct, inc, ref, txn, aba, imei, vin, ach, member, policy, acct,
    order, claim, case, serial, ticket, part, item, lot, batch, model, quote, check, job, run,
    trace, gost, ieee, ansi, astm, iec
  of_things: confirmation, booking, reservation, flight, transaction, request, session, process,
    build, version, product, project, app, application, tenant, subscription, error, shipment,
    receipt, cheque, return, incident, lucky, favourite, favorite, first, second, large, random,
    report, purchase, parcel, package, delivery, pipeline, row, catalog, catalogue, dispute,
    complaint, authorisation, acknowledgement, crime, gl, cost centre, cost center, company, england
  conjunctions: or, and
  quantities: salary, wage, income, revenue, budget, price, cost, fee, sum, worth, value,
    population, count, size, score, limit, earned, earns, owes, spent, than, approximately, roughly,
    equals, times, divided, multiply, mileage, odometer, reading, timestamp, date, port, offset,
    line, page, commit, revision, issue, bug, event, status, fails, failed, exception, patent,
    standard, regulation, section, charge, interest, premium, deductible
  thing_prefixes: ord, inv, req, ritm, chg, prb, tkt, sr, cs, kb, ora, err, trx, iso, en, us, ep,
    wo, pmc
  serial: serial, s/n, sn, service tag, frame number, engine number, engine no, eid, serial ends,
    serial ending, express service code
  security_question: security question, secret question, challenge question
  extension: ext, extn, extension
  records: insurance, insurer, claimant, policyholder, policies, coverage, dependent, patient,
    hospital, clinic, medical, prior auth, benefit, pension, disability, tax, nominee, holder,
    borrower, customer record, student, permit, visa, driver, driving, vehicle, identity, verify,
    verified, kyc, mfa, token, login, locker, meter, tenancy, utility, password, username,
    identification, statement, contract
  description_openers: for, on, of, at, with, from, in, to, that, which, you, we, i, he, she, they,
    printed, shown, listed, given, used, per, underneath, there, by
  asset: asset tag, asset number, asset no, asset id, asset code, asset label, inventory number,
    inventory no, inventory tag, property tag, equipment tag, equipment id, laptop tag, device tag
  asset_hint: asset, tag, tagged, label, labelled, labeled, sticker, laptop, desktop, loaner,
    chromebook, workstation
  machine_name: computer name, device name, machine name, pc name, laptop name, computer called,
    laptop called
  equipment: asset, laptop, desktop, loaner, monitor, printer, tablet, dock, headset, workstation,
    equipment, macbook, ipad, iphone, thinkpad, chromebook
  shopping: order, ordered, parcel, package, courier, shipment, shipped, delivery, bought, product,
    warranty, coupon, promo, voucher

dates:
  months: january, february, march, april, may, june, july, august, september, october, november,
    december
  not_of_birth: since, from, until, opened, built, bought, purchased, married, marriage, joined,
    started, issued, dated, signed, registered, died, founded, act, established, effective, moved,
    retired, passed, hired, employed, graduated, admitted, diagnosed

numbers:
  digits: zero, one, two, three, four, five, six, seven, eight, nine
  teens: ten, eleven, twelve, thirteen, fourteen, fifteen, sixteen, seventeen, eighteen, nineteen
  tens: twenty, thirty, forty, fifty, sixty, seventy, eighty, ninety
  spelling: alpha, alfa, bravo, charlie, delta, echo, foxtrot, golf, hotel, india, juliet, kilo,
    lima, mike, november, oscar, papa, quebec, romeo, sierra, tango, uniform, victor, whiskey,
    whisky, x-ray, yankee, zulu

accounts:
  impersonal: admin, administrator, root, user, users, username, usr, guest, anonymous, nobody,
    system, service, svc, default, public, shared, all, you, your, yourname, me, my, myself, myuser,
    myname, name, someone, somebody, foo, bar, baz, example, test, tester, testuser, demo, sample,
    dummy, developer, ubuntu, debian, centos, ec, pi, vagrant, docker, runner, runneradmin,
    circleci, travis, jenkins, gitlab, git, node, app, www, postgres, mysql, oracle, redis, mongo,
    nginx, apache, daemon, deploy, build, builder, linuxbrew, jovyan, vscode, codespace, sandbox,
    johndoe, janedoe, octocat, str, string, none, null, nil, true, false, undefined, unknown, here,
    everyone, channel, team, bot, api, db, login, repo, myusername, mylogin, uid, id, xxx, home,
    index, contact
  sample_names: alice, bob, joe, john, jane, dev, claude
  site_pages: i, intent, share, sharer, search, hashtag, explore, p, reel, reels, watch, groups,
    pages, events, settings, about, help, features, pricing, marketplace, sponsors, orgs, topics,
    notifications, privacy
  help_desk: password, account, mailbox, locked out, log in, login, sign in, vpn, mfa,
    active directory, okta, help desk, helpdesk, service desk, reported by, requested by, requester,
    assigned to, assignee, opened by, submitted by, offboarding, onboarding, unlock, unlocked,
    credentials, ldap, sso, access for, session for
  agents: agent, rep, representative, advisor, adviser, operator, csr, banker, teller, adjuster,
    interviewer, receptionist
  numbered_things: srv, server, host, node, vm, pc, ws, dc, db, sql, web, app, api, prod, dev, stg,
    uat, lab, anti, alpha, beta, gamma,
    fw, sw, gw, ap, vpn, nas, esx, esxi, eth, wlan, vlan, ens, laptop, desktop, printer, switch,
    router, proxy, mail, exch, file, fileserver, backup, cluster, worker, room, floor, level, tier,
    step, phase, office, windows, macos, ios, iphone, ipad, android, pixel, galaxy, macbook,
    thinkpad, latitude, optiplex, elitebook, surface, dynamics, covid, formula, type, form, top,
    under, over, post, pre, mid
  password_hints: temp, temporary, reset, portal, wifi, wi fi, router, network name, log on, logs on

addresses:
  street: street, st, road, rd, avenue, ave, boulevard, blvd, lane, ln, parkway, pkwy, highway, hwy,
    crescent
  street_if_capitalised: drive, dr, way, place, pl, court, ct, close, terrace, ter, square, sq,
    circle, cir, trail, trl, plaza, alley, gardens, grove, mews, parade, park, row, walk, hill,
    hills, green, gate, loop, pike, turnpike, freeway, expressway, crossing, heights, ridge, quay,
    wharf, embankment, esplanade, broadway, cove, view, rise, vale, meadows, commons, estate,
    estates, landing, manor, circus, causeway, cres, av, pde, cl, tce, cct, circuit, gdns, gr, bend,
    trace, path, pass, run, chase, mead, croft, wynd, brae, paddock, hollow, promenade, approach,
    meadow, fields, orchard, mount, bypass, point
  particles: upon, on
  units: apartment, apt, suite, ste, unit, flat, floor, fl, room, rm, building, bldg, lot, space,
    spc, trlr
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
  street_parts: nagar, marg, colony, vihar, enclave, bagh, chowk, layout, mohalla, barangay, brgy,
    purok, jalan, jln, taman, lorong, kampung, soi, residency, apartments, society, towers, blk
  minor_parts: flat, apt, apartment, unit, suite, floor, block, sector, phase, plot, house, villa,
    building, bldg, tower, wing, lot, cross, main, stage, street, st, road, rd, avenue, ave, lane,
    drive, dr, no, near, opp, opposite, behind, dist, po, box, township
  dwellings: house, flat, apartment, villa, plot, lot, unit, door, h.no, h. no, d.no, shop,
    bungalow, quarter, qtr, apt, kothi
  house_name_endings: house, cottage, farm, lodge, barn, hall, manor, farmhouse, bungalow, rectory,
    vicarage, mill, grange, fold, yard
  home_nouns: home, house, flat, apartment, address, place, still, moved
  home_words: live, lives, lived, living, resides, residing, staying, i'm, we're, she's, he's

clinical:
  facility_endings: hospital, hospitals, infirmary, clinic, clinics, medical center, medical centre,
    medical group, medical practice, medical associates, health center, health centre,
    health system, health services, health network, health, healthcare, cancer center,
    cancer centre, cancer institute, heart center, heart institute, surgery center, surgical center,
    rehabilitation center, rehabilitation centre, rehabilitation, rehab, care center, care centre,
    care home, nursing home, nursing facility, nursing center, skilled nursing, assisted living,
    senior living, hospice, pharmacy, urgent care, family practice, family medicine, pediatrics,
    surgery, practice, associates, institute, nhs trust, nhs foundation trust, memorial, general,
    regional, imaging, laboratories, dialysis center, manor, center, centre
  departments: emergency, general, internal, family, primary, mental, behavioral, behavioural,
    public, occupational, home, outpatient, inpatient, cardiology, cardiac, cardiothoracic,
    thoracic, vascular, neurology, oncology, orthopedic, orthopaedic, plastic, pediatric,
    paediatric, dermatology, urology, renal, pulmonary, diabetes, pain, sleep, memory, fracture,
    wound, anticoagulation, heart, failure, breast, eye, ent, gi, colorectal, bariatric, trauma,
    day, past, prior, previous, recent, brief, best, diagnostic, acute, subacute, physical, medical,
    surgical, the, a, an, at, in, to, from, of, and, our, her, his, their, this, outside, local,
    community, teaching, specialty, women's, sexual, poison, control, call, transfer, admitted,
    discharged, seen, called, continue, refer, plan, assessment, date, type, name, patient, pt, icu,
    ed, er, or, pacu, ccu, nicu, snf, osh, medicine, intensive, care, unit, ward, department,
    service, room, bedside, baseline, night, dr, doctor, radiology, psychiatry, nephrology,
    gastroenterology, physiotherapy, therapy, telemetry, step, hospice, rehab, clinic, hospital,
    surgery
  place_labels: city, town, village, county, hometown, place of birth, birthplace, locality,
    municipality
  before_place: lives in, live in, living in, lived in, resides in, residing in, resident of,
    native of, born in, raised in, grew up in, moved to, moved from, relocated to, relocated from,
    travelled to, traveled to, travelled from, traveled from, trip to, visiting from, home in,
    house in, farm in, farm near, works in, based in, originally from, comes from, drove from,
    vacation in, holiday in, moved here from
  place_endings: county, township, parish, borough, village, city, valley, heights, springs, falls,
    beach
  regions: alabama, alaska, arizona, arkansas, california, colorado, connecticut, delaware, florida,
    georgia, hawaii, idaho, illinois, indiana, iowa, kansas, kentucky, louisiana, maine, maryland,
    massachusetts, michigan, minnesota, mississippi, missouri, montana, nebraska, nevada,
    new hampshire, new jersey, new mexico, north carolina, north dakota, ohio, oklahoma, oregon,
    pennsylvania, rhode island, south carolina, south dakota, tennessee, texas, utah, vermont,
    virginia, west virginia, wisconsin, wyoming, china, japan, korea, vietnam, philippines, russia,
    ukraine, nigeria, kenya, ethiopia, egypt, haiti, cuba, guatemala, honduras, el salvador,
    colombia, peru, argentina, pakistan, africa, asia, europe, america
  before_age: age, aged, age of, turned, turns, turning
  after_age: year old, years old, yr old, yrs old, years of age, yo, y/o, y.o, yom, yof

columns:
  names: given names, christian name, nickname, cardholder name, card holder, account holder,
    name on card, emergency contact, next of kin
  people: name, names, first, last, given, family, customer, client, patient, employee, person,
    contact, owner, author, assignee, manager, recipient, sender, student, member, guest, passenger,
    candidate, applicant, beneficiary, payee, tenant, doctor, spouse, attendee
  passwords: passwords, pwd, pw
  streets: street name
  first_words: home, work, cust, customer, user, billing, shipping, mailing, contact
  last_words: dt, nbr, num, hash
  abbreviations: frst for first, lst for last, nm for name, brth for birth, dt for date,
    cust for customer, emp for employee, phn for phone, strt for street, pst for post, cd for code,
    taxvat for tax number, pswd for password
  qualifiers: value, values, number, no, home, work, office, primary, secondary, main, personal,
    raw, formatted, normalized, plain, text, full, line, e, s, n, string value, date, number long,
    dt, num, nbr, old, new, x, y, on, c
