# Spanish. README.md in this folder says what each list is for.

names:
  introductions: me llamo, mi nombre es
  salutations: sra, srta, dra, señor, señora, doña
  sign_offs: saludos, atentamente
  labels: apellido, apellidos
  honorifics: señor, señora, señorita, sra, srta, doña, dra
  particles: del, dela, las, los

labels:
  address: dirección, domicilio
  postcode: código postal
  birth_date: nacimiento, nacido, nacida, nací, nació, fecha nac
  phone: teléfono, tlf, tfno, móvil, celular
  call: llame, llamar, llámame, mi número
  card: tarjeta
  document: pasaporte, cédula, seguridad social, nass, nuss, nhc, historia clínica,
    tarjeta sanitaria, permiso de conducir, carnet de conducir, documento de identidad
  password: contraseña
  fillers: es, el, al, de

dates:
  months: enero, febrero, marzo, abril, mayo, junio, julio, agosto, septiembre, octubre, noviembre,
    diciembre

addresses:
  street_opening: avda, bulevar, calle, avenida, paseo, plaza, carrer, carretera, camino, ronda,
    rambla, passeig, callejón, cuesta, pasaje, glorieta, travesía, urbanización
  opening_in_lower_case: calle, avenida
  particles: del, las, los, el, y
  units: apto, piso, planta, puerta, escalera
  countries: españa
