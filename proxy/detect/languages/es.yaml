# Spanish. README.md in this folder says what each list is for.

names:
  introductions: me llamo, mi nombre es
  salutations: sra, srta, dra, señor, señora, doña
  sign_offs: saludos, atentamente
  labels: apellido, apellidos
  honorifics: señor, señora, señorita, sra, srta, doña, dra
  particles: del, dela, las, los
  personal_before: cliente, clienta, paciente, empleado, empleada, soy, sr, mi hijo, mi hija,
    mi esposa, mi marido, mi jefe
  form_labels: nombre, médico, paciente, titular
  spelling: se escribe, deletreo
  spelling_links: de
  medical_nouns_before: enfermedad, síndrome, sindrome, signo, maniobra, técnica, tinción, test,
    prueba, escala, clasificación, índice, criterio, grado, estadio, tumor, linfoma, sarcoma,
    carcinoma, quiste, célula, cuerpo, membrana, cápsula, conducto, glándula, ligamento, fascia,
    espacio, ángulo, hiato, ampolla, esfínter, divertículo, esófago, úlcera, fractura, parálisis,
    tiroiditis, granulomatosis, púrpura, fenómeno, tríada, tetralogía, sonda, catéter, drenaje,
    incisión, posición, método, reacción, solución, gangrena, virus, bacilo, anemia, distrofia,
    angina, cirugía, operación, intervención
  ordinary_endings: logía, grafía, grama, tomía, scopia, patía, terapia, plastia, cilina, micina,
    azol, ºcol

labels:
  address: dirección, domicilio, vivo en, vive en
  postcode: código postal
  birth_date: nacimiento, nacido, nacida, nací, nació, fecha nac, fecha de nac, f nac
  phone: teléfono, tlf, tfno, móvil, celular
  call: llame, llamar, llámame, mi número
  card: tarjeta
  document: pasaporte, cédula, seguridad social, nass, nuss, nhc, historia clínica,
    tarjeta sanitaria, permiso de conducir, carnet de conducir, documento de identidad
  password: contraseña
  fillers: es, el, al, de
  id: expediente, ncol, n col, no col, colegiado, cipa, cip, episodio, nss, rut, cuil, cuit, ine,
    clave de elector, dui, dpi, afiliación, no historia, número de historia
  member_id: póliza, número de empleado, número de socio, número de afiliado
  bank_account: cuenta, número de cuenta, cuenta bancaria, cuenta corriente, clabe, cbu, cvu, cci
  card_expiry: vencimiento, caducidad, vence, caduca
  card_code: código de seguridad
  username: usuario, nombre de usuario
  vin: bastidor
  plate: matrícula, placa, placas
  loose_password: clave
  conjunctions: y, o
  other: pedido, factura, envío, importe
  serial: número de serie

dates:
  months: enero, febrero, marzo, abril, mayo, junio, julio, agosto, septiembre, octubre, noviembre,
    diciembre
  before_year: en, desde, hasta, año, finales de, principios de

numbers:
  digits: cero, uno, dos, tres, cuatro, cinco, seis, siete, ocho, nueve

addresses:
  street_opening: avda, bulevar, calle, avenida, paseo, plaza, carrer, carretera, camino, ronda,
    rambla, passeig, callejón, cuesta, pasaje, glorieta, travesía, urbanización, avd, avinguda,
    ctra, crta, pza, plaça, pso, urb, calzada, carrera, cra, jirón, polígono, apdo
  opening_in_lower_case: calle, avenida
  particles: del, las, los, el, y
  units: apto, piso, planta, puerta, escalera, portal, esc, bloque, pta, depto, dpto, departamento,
    km, casa, int, torre
  countries: españa

clinical:
  facility_openings: hospital, hospitales, clínica, complejo hospitalario, complejo asistencial,
    complejo universitario, complexo hospitalario, centro de salud, centro médico,
    centro hospitalario, centro de especialidades, centro de atención, consorcio, consorci,
    corporación sanitaria, corporació, fundación, fundació, instituto, institut, sanatorio,
    policlínica, policlínico, ambulatorio, residencia, ciudad sanitaria, hosp
  departments: servicio, unidad, sección, departamento, dpto, área, correo, email, tel, teléfono,
    tfno, fax, españa, spain, dirección, actual, cirugía, medicina
  place_labels: localidad, provincia, ciudad, municipio, población, lugar de nacimiento
  before_place: natural de, residente en, reside en, vive en, procedente de, originario de,
    originaria de, nacido en, nacida en, vecino de, vecina de, provincia de, localidad de,
    ciudad de, viaje a
  regions: españa, méxico, perú, chile, venezuela, ecuador, bolivia, uruguay, paraguay, marruecos,
    rumanía, francia, alemania, spain
  before_age: edad
  after_age: años

locale:
  countries: ES, MX, AR, CO, CL, PE
  common_words: mi, por, gracias, hola, para, con, una, los, está, pero, soy, al, quiero

columns:
  people: nombre, nombres, nombre completo, cliente, paciente, titular
