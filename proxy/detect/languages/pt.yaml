# Portuguese. README.md in this folder says what each list is for.

names:
  introductions: meu nome é
  labels: sobrenome
  honorifics: senhor, senhora
  particles: da, das, do, dos
  personal_before: funcionário, funcionária, meu filho, minha filha
  form_labels: nome
  medical_nouns_before: doença, sinal, manobra

labels:
  address: endereço, morada
  postcode: cep, cep no
  birth_date: nascimento, nascido, nascida, nasci, nasceu
  phone: telefone, fone, telemóvel
  call: ligue, meu número
  card: cartão
  document: passaporte, cnh, carteira de motorista, registro geral
  password: senha
  fillers: é, em
  id: pis, nis, cns, título de eleitor, cartão de cidadão, utente, contribuinte, prontuário
  member_id: apólice, carteirinha
  bank_account: conta, conta corrente, conta poupança, nib
  bank_branch: agência
  card_expiry: validade, vencimento
  card_code: código de segurança
  username: usuário, utilizador
  vin: chassi
  vehicle: carro, veículo
  other: encomenda, fatura, boleto

dates:
  months: janeiro, fevereiro, março, abril, maio, junho, julho, agosto, setembro, outubro, novembro,
    dezembro

addresses:
  street_opening: rua, travessa, praça, alameda, estrada, rodovia
  opening_in_lower_case: rua, travessa
  particles: da, do, dos, das, e
  units: bloco, sala, conj
  countries: brasil

clinical:
  after_age: anos

locale:
  countries: BR, PT
  common_words: meu, minha, não, obrigado, obrigada, olá, você, uma, com, pelo, sou

columns:
  people: nome, nome completo
