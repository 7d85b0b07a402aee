"""The vocabulary of addresses, in the ASCII spelling of `Page.ascii`, as regex alternatives."""


def _any(words: str) -> str:
    return "(?:" + "|".join(sorted(words.split(), reverse=True)).replace("_", " ") + ")"


# After a name, these mean a street even in lower case.
STREET = _any(
    "street st road rd avenue ave boulevard blvd lane ln parkway pkwy highway hwy crescent"
)
# These are everyday words too, so they need capitals or the rest of an address.
STREET_IF_CAPITALISED = _any(
    "drive dr way place pl court ct close terrace ter square sq circle cir trail trl plaza alley "
    "gardens grove mews parade park row walk hill hills green gate loop pike turnpike freeway "
    "expressway crossing heights ridge quay wharf embankment esplanade "
    "broadway cove view rise vale "
    "meadows commons estate estates landing manor circus causeway cres av"
)
# "Hauptstraße 5", "Kerkstraat 12", "Storgatan 3"; also as a word of its own.
STREET_ENDING = _any(
    "strase strasse str weg platz gasse allee damm ufer chaussee steig "
    "pfad straat laan plein gracht "
    "baan "
    "kade dijk singel steeg dreef gatan gata vagen vej veien vegen vei gade torget vegur straeti "
    "katu kuja utca u\\. utja ulica ulice cesta namesti caddesi sokak"
)
STREET_ENDING_WITH_TOWN = _any("ring markt graben wall hof berg tie gate ter ut u tee")
# "rue de Rivoli", "Via Roma", "ul. Długa".
STREET_OPENING = _any(
    "rue avenue av avda boulevard bd blvd bulevar chemin impasse allee quai cours place route via "
    "viale piazza piazzale corso vicolo strada largo calle avenida paseo plaza carrer carretera "
    "camino ronda rambla passeig rua travessa praca alameda estrada rodovia ul ulica ulitsa ulicy "
    "contrada rotonda borgo lungomare callejon cuesta pasaje glorieta travesia urbanizacion "
    "plac pl aleja aleje alei al osiedle prospekt str calea bulevardul "
    "strase_der strase_des strasse_der strasse_des platz_der platz_des"
)
OPENING_IN_LOWER_CASE = _any(
    "rue chemin impasse quai calle avenida rua travessa ul ulica ulicy piazza viale"
)
PARTICLE = _any(
    "de del della delle dei degli di da do dos das du des la le les las "
    "los el van von der den am an "
    "im ob upon on sur sous en e y nad pod a bei aan"
)
UNIT = _any(
    "apartment apt apto appt app suite ste unit flat floor fl room rm building bldg wohnung whg "
    "etage piso planta bloco bat batiment lok lokal stiege top scala interno kv "
    "puerta escalera appartamento piano sala conj"
)
US_STATE = _any(
    "AL AK AZ AR CA CO CT DE DC FL GA HI ID IL IN IA KS KY LA ME MD MA MI "
    "MN MS MO MT NE NV NH NJ NM "
    "NY NC ND OH OK OR PA PR RI SC SD TN TX UT VT VA WA WV WI WY NSW VIC QLD ACT TAS"
)
COUNTRY = _any(
    "usa us united_states united_states_of_america uk united_kingdom "
    "england scotland wales ireland "
    "canada australia new_zealand germany deutschland austria osterreich "
    "switzerland schweiz suisse "
    "france belgium netherlands the_netherlands nederland spain espana "
    "portugal italy italia poland "
    "polska sweden norway denmark finland czech_republic brazil brasil mexico india"
)
# No street or town is named with these, so they show that a number belongs to a sentence.
_NOT_A_NAME = (
    "a an the and or but if of on in at to for from by with as is are was were be been it its "
    "this that these those my your our his her their i we you he she they not no so than then "
    "there per each every all any some more other same one has have had will would can could "
    "should please thanks thank regards dear hi hello call tel phone fax mobile email mail when "
    "where which who what how down up across off into over near minute minutes min hour hours day "
    "days week weeks year years mile miles km feet meters blocks times am pm people cars gb tb mb "
    "bit bits byte bytes line lines error true false none null und oder ist bitte seit ab um bis "
    "nach mit fur die das ein eine einen einem dem et est pour monday tuesday wednesday thursday "
    "friday saturday sunday"
)
NOT_A_NAME = frozenset(_NOT_A_NAME.split())
MONTH = _any(
    "january february march april june july august september october november december jan feb mar "
    "apr jun jul aug sep sept oct nov dec"
)
