import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from proxy.detect.names import load_name_finder


def found(text, kind="person"):
    return [text[f.start : f.end] for f in load_name_finder("fast").find(text) if f.type == kind]


def unmark(marked):
    """The text without its «marks», and what they enclosed."""
    names = [part.partition("»")[0] for part in marked.split("«")[1:]]
    return marked.replace("«", "").replace("»", ""), names


@pytest.mark.parametrize(
    "marked",
    [
        "My name is «Mira T. Holt» and my agent is «Odo Brenn Jr.»",
        "«Mira Holt»",
        "«Kafka» is my upstairs neighbour.",
        "Kafka is my message broker. She is my sister. This is my friend. Who is my manager?",
        "Grade the essays by «Karl Marx» and «Adam Smith» in my Year 10 class.",
        "New starters on Monday: «Alan Shepard», «Helen Keller» and «Jack London».",
        "The file of «Gonzalez, Maria» is overdue.",
        "Name: «GONZALEZ, MARIA A»",
        "Patient: «Thomas, Maria» was seen today.",
        "Present: «Gonzalez, Maria»; «Smith, John»",
        "I met «Gonzalez», «Maria» and «Peter».",
        "When I called Mr «Gonzalez», «Maria» answered.",
        "Attendees: «Anna», «Maria»",
        "hey it's «raj», the printer is down",
        "Please call «Mira Holt» today.",
        "I sent Dr. «Priya Raghunathan»'s results to Mrs «O'Connell».",
        "Invite «Jean-Luc Moreau», «Anke van der Meer» and «Oluwaseun Adeyemi».",
        "«Nguyen Van Minh» and «Fatima Al-Sayed» met «J. R. McAllister» in Lisbon.",
        "«Will Smith» will call you.",
        "hey can you tell «jessica» that «tom baker» is late",
        "CARDHOLDER: «MARIA GONZALEZ»",
        "Dear «Zorvath»,\n\nyour parcel has left.\n\nKind regards,\n«Quenby Tharsk»\nAcme Ltd",
        "Thanks,\r\n«Quenby Tharsk»\r\n",
        "my name is «zorvath quenby» and i need help",
        "My name is «River» and I cannot log in.",
        "Sehr geehrte Frau «Özdemir», Herr «Jürgen Weiß» hat die Rechnung bezahlt.",
        "Selon «Élodie Marchand», le colis est arrivé à Lyon.",
        "Ayer «Íñigo Fernández» viajó a Sevilla.",
        "Igår ringde «Åsa Lindqvist» från Göteborg.",
        "Wczoraj «Małgorzata Wiśniewska» wysłała fakturę.",
        "Вчера звонил «Иван Петров».",
        "请联系«Mira Holt»，谢谢",
        "😀😀 Ask «Maria Gonzalez» \ud800 about it",
        '{"name": "«mira holt»", "first_name": "«Odo»", "city": "Berlin"}',
        '{"firstName":"«Will»","lastName":"«Page»","status":"Active"}',
        '{\\"last_name\\": \\"«山田»\\"}',
        "«Maria» this is for you. «Tendai» the driver is late.",
        "Termin mit «Tendai Mutasa» am Montag, und mit Herrn «Freitag».",
        "«Park Ji-sung» and «Chukwuemeka Nwachukwu» asked about Parkinson's disease.",
        'user = create_user(name="«Maria Gonzalez»", is_admin=False)',
        "Write to «Kevin Boone» <Kevin.Boone@larkfield.example>",
    ],
)
def test_finds_exactly_the_names(marked):
    text, names = unmark(marked)
    assert found(text) == names


@pytest.mark.parametrize(
    "text",
    [
        "",
        "ok",
        " " * 500,
        "x" * 5000,
        "Will you mark the bill as paid in May?",
        "We fly from San Francisco to Berlin with Lufthansa and pay by Visa.",
        "Deploy Django and Kafka with Jenkins on Kubernetes.",
        "🦊🦊 İß é mira.holt@larkfield.example 🎉 done",
        "sku,name,price\n1,Desk Lamp,12\n2,Office Chair,80\n3,Standing Desk,300\n",
        "Compare gpt-6-luna with sora-2 and babbage-002.",
        "Thanks. Shorten it for me. Bill the client, and then:\n- Refactor this file",
        "Validate it with the Luhn algorithm.",
        "You are Claude, a helpful assistant.",
        "You are ChatGPT, a large language model.",
        "Dear Customer,\n\nyour order has shipped.\n\nBest regards,\nThe Support Team",
        "My name is spelled wrong on the invoice.",
        "Die Rechnung für den Kühlschrank liegt auf dem Tisch.",
        "Le manuel du paquet est dans la liste des bogues.",
        "La commande est arrivée hier. Merci de vérifier la facture.",
        json.dumps({"title": "Customer Name", "first_name": "string", "full_name": "Full Name"}),
        "Send {{person:p_001:5873cc5722d8}} and EMAIL_1 the [CARD] for PERSON_2.",
        "first_name: str\nlast_name = models.CharField(max_length=30)\nfull_name = first_name",
        "for (let walker = this.head; walker; walker = walker.next) { count += 1 }",
        "See https://larkfield.example/users/maria for the page.",
        "2024-03-18 10:42:07 INFO Worker started, Redis connection ready",
    ],
)
def test_leaves_other_text_alone(text):
    assert load_name_finder("fast").find(text) == []


def test_public_figures_are_told_apart():
    text = "Who was Marie Curie? Did Curie meet Albert Einstein or Mira Holt?"
    assert found(text, "public_figure") == ["Marie Curie", "Curie", "Albert Einstein"]
    assert found(text) == ["Mira Holt"]


@pytest.mark.parametrize(
    "text",
    ["My name is Marie Curie.", "Dear Marie Curie,", '{"name": "Marie Curie"}', "Ms Marie Curie"],
)
def test_a_cue_makes_a_famous_name_private(text):
    assert found(text) == ["Marie Curie"]


def test_a_shared_surname_is_private():
    text = "Anna Curie wrote about Marie Curie. Please call Curie today."
    assert found(text) == ["Anna Curie", "Curie"]


def test_an_assistants_name_can_be_a_persons():
    assert found("My name is Claude and I work with Claude Fournier.") == [
        "Claude",
        "Claude Fournier",
    ]


def test_a_name_is_found_after_any_amount_of_text():
    for count in (0, 1, 7, 400):
        text = "The shipment is on schedule. " * count + "Please call Mira Holt today."
        assert found(text) == ["Mira Holt"]


def test_threads_share_a_finder():
    texts = [f"Order {n} is for Maria Gonzalez. " * n for n in range(1, 40)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(found, texts)) == [["Maria Gonzalez"] * n for n in range(1, 40)]


FRAGMENTS = ["Mira", "Holt", "van", "T.", "Jr.", "my name is", "first_name", "İ", "\ud800", "\0"]
FRAGMENTS += [" ", " ", "\n", ",", "-", "'", '"', ":", "😀"]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=3), max_size=30).map("".join))
def test_any_string_gives_ordered_spans_inside_it(text):
    edges = [edge for f in load_name_finder("fast").find(text) for edge in (f.start, f.end)]
    assert edges == sorted(set(edges))
    assert all(0 <= edge <= len(text) for edge in edges)
