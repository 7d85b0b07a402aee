import pytest

from tests.support.marked import cases, remarked

ENGLISH = r"""
«P. O. Box  2782⏎Champaign, IL 61825»
«Flat 2, Rose Court, London E1 6AN»
Ship to:«9 Harbour Road, Dover CT17 9BU»
«2200 Mission College Blvd⏎Santa Clara, CA 95054-1549»⏎Phone unknown
«77 Massachusetts Ave Cambridge MA 02139»
We are at «10 Station Approach, Woking, GU22 7AE».
«Unit 4, Riverside Business Park, Bath BA2 3DW»
«1234 NE 45th Street Apt. 5, Seattle WA»
my address is «9 Larkfield, Dublin»
«123 Main St.⏎Anytown, USA»
at «12 Elm St, Apt 4⏎Salem, OR 97301». Bye
«123 Main Street»
«1600 Pennsylvania Avenue NW, Washington, DC 20500»
«350 5th Ave., Suite 3300, New York, NY 10118-0110, USA»
«742 EVERGREEN TERRACE SPRINGFIELD IL 62704»
i live at «42 maple drive, springfield, il 62704» btw
«500 W 42nd St #12B, New York, New York 10036»
«4821 County Road 12, Bend, OR 97701»
«88 El Camino Real, Palo Alto, CA 94301»
«1200 N. Lake Shore Dr., Chicago, IL 60610»
«455 S 300 E, Salt Lake City, UT 84111»
«1 Avenue of the Americas, New York, NY 10013»
«PO Box 1234, Austin, TX 78701»
Send it to «12 Oak Lane» tomorrow.
I moved to «18 Birch Road in Portland, OR 97205» last year.
«221B Baker Street, London NW1 6XE»
«Flat 3, 27 St. John's Road⏎Leeds⏎West Yorkshire⏎LS6 2AB⏎United Kingdom»
«Rose Cottage, Mill Lane, Little Snoring, Norfolk NR21 0AA»
«10 downing street, london sw1a 2aa»
«14 The Green, Oxford OX1 2JD»
«5/120 George St, Sydney NSW 2000»
«290 Bremner Blvd, Toronto, ON M5V 3L9»
«12 Elm St<br>Salem, OR 97301»
?a=«12%20Elm%20St%2C%20Salem%2C%20OR%2097301»&b=1
地址：«12 Elm Street, Salem, OR 97301»。
{"street": "«12 Kingsway»", "zip": "«97301»"}
«12 Elm St⏎Salem, OR 97301»⏎Thanks for your help
«45 MG Road, Bengaluru, Karnataka 560001»
"""
CONTINENTAL = r"""
«Rua Costa, 39⏎Vila Nova⏎34168-587 Azevedo / SC»
«Av. Brasil, 500, Sala 12, Jardim América, 01430-000 São Paulo - SP»
«Deansingel 12⏎8570 CT⏎Zieuwent»
«rue de Vidal, 58884 Martineau-la-Forêt»
«Viale Medici, 13 Appartamento 84⏎76016, Margherita Di Savoia (BT)»
«Calle Mayor 78 Puerta 3 , Ceuta, 35334»
«pl. Stefana Batorego 51/78⏎14-798 Jaworzno»
«Rua Costa, 39⏎34168-587 Azevedo / SC»
vivo en «Paseo de Gracia 92, 3º 2ª, 08008 Barcelona» y trabajo
Ik woon aan de «Dorpsstraat 1a, 1234 AB Ons Dorp».
Mieszkam przy «ulicy Kwiatowej 15/3» w Krakowie
«Str. Victoriei nr. 12, 010063 București»
«Platz der Republik 1, 11011 Berlin»
«Im Winkel 7⏎79098 Freiburg im Breisgau»
«Bahnhofstr.12, 8001 Zürich»
«Kurfürstendamm 21 · 10719 Berlin»
«Goethestraße 3 b, 60313 Frankfurt/Main»
«Hohenzollernring 22, 50672 Köln»
«4 place de la Concorde 75008 PARIS CEDEX 08»
«Piazza del Duomo, 1, 50122 Firenze FI»
«Marszałkowska 84/92, 00-514 Warszawa»
«Damrak 1, 1012LG Amsterdam»
«Andrássy út 60, 1062 Budapest»
in der «Hauptstraße 5, 10115 Berlin»
«Karl-Marx-Allee 90a⏎10243 Berlin⏎Deutschland»
«Berliner Str. 12-14, D-60311 Frankfurt am Main»
«Am Alten Markt 3, 14467 Potsdam»
«Unter den Linden 77, 10117 Berlin»
«An der Alster 12, 20099 Hamburg»
«Straße des 17. Juni 135, 10623 Berlin»
«hauptstr. 5, 80331 münchen»
«HAUPTSTRASSE 5, 8001 ZÜRICH»
«Mariahilfer Straße 45/2/7, 1060 Wien»
«12 rue de Rivoli, 75001 Paris»
«8 bis, avenue du Général-Leclerc⏎92100 Boulogne-Billancourt»
«25 boulevard Saint-Germain, 75005 Paris, France»
«3 rue du 8 Mai 1945, 69100 Villeurbanne»
«Rue de la Loi 16, 1000 Bruxelles»
«Calle Mayor 5, 3º B, 28013 Madrid»
«C/ Alcalá, 45, 2º izq., 28014 Madrid»
«Avda. de la Constitución s/n, 41004 Sevilla»
«Gran Vía 28, 28013 Madrid»
«Via Giuseppe Verdi, 10 - 20121 Milano (MI)»
abito in «via Roma 10, Torino»
«Via XX Settembre 15, 00187 Roma»
«Keizersgracht 123-II, 1015 CJ Amsterdam»
«Van Baerlestraat 27, 1071 AN Amsterdam»
«ul. Długa 5 m. 3, 00-238 Warszawa»
«al. Jana Pawła II 12/4, 00-124 Warszawa»
«Rua Augusta, 1500, apto 42, São Paulo - SP, 01304-001»
«Av. da Liberdade 110, 1250-146 Lisboa»
«Storgatan 3, 114 51 Stockholm»
«Nørrebrogade 20, 2. th, 2200 København N»
«Mannerheimintie 12 A 5, 00100 Helsinki»
«Vodičkova 12, 110 00 Praha 1»
«Postfach 10 11 12, 50667 Köln»
"""
LEFT = r"""
socket.getaddrinfo(addr, None, 0, 0)
/* U+005B LEFT SQUARE BRACKET */
between Jetty 11 and⏎   Jetty 12⏎ + 12750 UriCompliance is ignored
the scope of the address. The 4-bit field
Version 1 via PerlIO
signed in via OAuth 2 today
2 miles down the road
We met on Baker Street in London.
Wall Street fell 3 points
a 4 lane highway and a 2 way street
Top 10 Google Drive tips
the 2024 Supreme Court ruling
address: 0x7ffe1234
address = base + 4
sent via Slack 3 times
Er kam auf Platz 3 ins Ziel
Error 404, 12345 Rows affected
Berlin, Germany
5 GB Hard Drive
IP address 4 is free
"""


@pytest.mark.parametrize("case", [*cases(ENGLISH), *cases(CONTINENTAL), *cases(LEFT)])
def test_addresses(case):
    assert remarked(case, "address") == case
