"""The other languages that Snowball stems. Each has spaCy's stop words, and a few corrections."""

import unicodedata

from kor.languages.assembling import Words, assembled, composed_lower
from kor.text.language import Language
from kor.text.tables import Grammar, Spelling

_INDONESIAN = Words(
    function_words="berdasarkan yg dll",
    content_words="""air anak bapak baru besar bulan cara dasar diri dini hari ibu jarak jumlah
        kasus kata kecil kerja luar masa masalah panjang rasa tempat tengah tinggi umum waktu""",
    links="dan di",
    headings="abstrak latar belakang tujuan metode hasil kesimpulan simpulan kata kunci",
    function_forms=r"(?:di|me|ber|ter)\w{3,}kan | \w{4,}nya",
    stock_phrases=r"(?:penelitian|kajian|studi|artikel|makalah|skripsi|tesis|tugas\ akhir)\ ini",
)
_NORWEGIAN = Words(
    function_words="""blei desse dei deira ein eit eller frå gjerne hos hva hvilke hvor hvordan
        ikkje kva korleis mellom noko nokre samt vart vere vert""",
    content_words="and bris by dag folk grunn is kamp kontakt kort land leder mennesker mål tid",
    links="av for i og på til",
    headings="sammendrag bakgrunn formål hensikt metoder? resultat(?:er)? konklusjon nøkkelord",
)
_CROATIAN = Words(
    function_words="""bez bio bila bili bilo će ga između ka kao kod koja koje koji kojih kojima
        kroz nakon ova ovaj ove ovog ovom ovo pre prema pri prije se su što takođe također te""",
    links="i na od u za",
    headings="sažetak apstrakt uvod cilj metode? rezultati zaključak ključne riječi reči",
)
_WORDS = {
    "ar": Words(headings="(?:ال)?ملخص الكلمات المفتاحية"),
    "bs": _CROATIAN,
    "ca": Words(
        function_words="això aquests mitjançant partir seva segons través",
        content_words="baix estat llarg mode poder ús",
        links="a al amb d de del dels el en i l la les per",
        elisions="d l m n s t",
        headings="resum introducció objectius? mètodes? resultats? conclusions? paraules clau",
        function_forms=r"\w{3,}(?:alment|icament|ivament)",
        stock_phrases=r"(?:aquesta?|present)\ (?:treball|estudi|article|tesi|recerca)",
    ),
    "cs": Words(
        content_words="den email strana",
        links="a na pro v ve z",
        headings="abstrakt úvod cíle? metod[ay] výsledky závěr klíčová slova",
        stock_phrases=r"(?:tato|této)\ (?:\w{1,20}\ )?(?:práce|práci|studie)",
    ),
    "da": Words(
        function_words="hos samt",
        content_words="and by is",
        links="af for i og på til",
        headings="resum[eé] baggrund formål metoder? resultater konklusion nøgleord",
    ),
    "el": Words(links="και της του των", headings="περίληψη σκοπός μέθοδος αποτελέσματα"),
    "eo": Words(
        function_words="""al ankaŭ antaŭ aŭ ĉar ĉe ĉi ĉiu ĉiuj da de do dum el en estas estis estos
            ĝi ili inter kaj ke kiel kio kiu kiuj kun la laŭ li mi ne ni per pli plej por post pri
            pro se sed sen sia sub sur ŝi tiel tio tiu tiuj tra tre unu""",
        links="de kaj la",
    ),
    "et": Words(
        function_words="""aitab alla ehk enam ent ilma jaoks juba ka kaudu kes kohta koos kuid
            kuidas kuna kuni kus käesolev käesoleva käesolevas mille nende need neid ning nagu
            olid olla peale puhul saab samuti seega selles sellest sest siiski tema vaid vahel
            veel või väga üle""",
        links="ja",
    ),
    "eu": Words(function_words="baita bere dela diren duen ditugu dugu zen", links="eta"),
    "fi": Words(
        links="ja",
        headings="tiivistelmä tausta tavoite menetelmät tulokset johtopäätökset avainsanat",
        stock_phrases=r"(?<=\w):[a-zäö]{1,6}",  # the ending of "EU:ssa"
    ),
    "ga": Words(links="agus an na", elisions="b d m"),
    "hr": _CROATIAN,
    "hu": Words(function_words="során is alapján révén", content_words="nagy", links="és"),
    "id": _INDONESIAN,
    "it": Words(
        function_words="ciò nonché presso quali tramite viene vengono",
        content_words="""anni anno attesa bene casa caso citta città consiglio cortesia fine forza
            futuro generale giorno governo grande gruppo lavoro lungo luogo male marche mezzo
            ministro mondo mosto nazionale nuovo paese persone piedi posteriore posto primo prima
            registrazione tempo titolo uomo vita""",
        links="""a ai al all alla alle con d da dal degli dei del dell della delle dello di e in l
            la nei nel nell nella non per su sul sull sulla""",
        elisions="all anch c coll com d dall dell gl l m n nell quell quest s senz sull t un v",
        headings="""riassunto sommario introduzione obiettiv[oi] scopo metod[oi] materiali
            risultati conclusion[ei] parole chiave""",
        function_forms=r"\w{4,}mente | \w{2,}(?:iamo|[ae]ndo|[aei]rsi|iscono)",
        stock_phrases=r"""(?:quest[oa]|presente)\ (?:lavoro|studio|articolo|tesi|ricerca|contributo
            |saggio) | (?:è|sono)\ stat[aeio]""",
    ),
    "lt": Words(links="ir", headings="santrauka tikslas metodai rezultatai išvados"),
    "ms": _INDONESIAN,
    "nb": _NORWEGIAN,
    "nl": Words(
        function_words="waarbij waarin waarmee waardoor waarvan hierbij hiervoor daarbij daarnaast",
        content_words="weer weg",
        links="de en het in op van voor",
        headings="""samenvatting inleiding achtergrond doel methoden? resultaten conclusies?
            trefwoorden""",
        stock_phrases=r"""(?:dit|deze)\ (?:onderzoek|artikel|studie|scriptie|proefschrift)
            | \w{2,30}+-(?=,|\ (?:en|of)\b)""",
    ),
    "nn": _NORWEGIAN,
    "no": _NORWEGIAN,
    "pl": Words(
        function_words="została zostało zostały wobec poprzez",
        links="dla do i na w z",
        headings="streszczenie wstęp cel materiał metody wyniki wnioski słowa kluczowe",
        function_forms=r"\w{3,}(?:[aio]ono|[aiy]ć|owano|[lł]iśmy|ują|uje)",
        stock_phrases=r"(?:niniejsz\w{1,3}|celem)\ (?:artyku\w{1,3}|prac\w|bada\w{1,4})",
    ),
    "ro": Words(
        content_words="acord drept timp",
        links="a al ale de din în la pentru și şi",
        headings="rezumat introducere obiective? scop metode rezultate concluzii cuvinte cheie",
    ),
    "ru": Words(
        links="в для и на по с",
        headings="""аннотация резюме введение актуальность цель материалы? методы? результаты
            выводы заключение ключевые слова исследования""",
        function_forms=r"""\w{2,}(?:[еиюуяа]тся|ться|л(?:ся|[аио]сь)|[ая]ют|уют|[аяу]ет|(?:ов|ив|ыв)ать
            |(?:ова|каза|веде|вле|отре|луче|ложе|бота|деле)н[аоы]?)""",
        stock_phrases=r"в\ (?:(?:данной|этой|настоящей)\ )?(?:статье|работе)",
    ),
    # Serbian is written in two alphabets, and spaCy lists only the Cyrillic words.
    "sr": _CROATIAN._replace(
        function_words=f"""{_CROATIAN.function_words} ali biti da do ili iz je kako li ne nije o po
            pod sa sve to uz već као који која које којих код кроз при""",
        links="i na od u za и на од у за",
    ),
    "st": Words(
        function_words="""a ba bona e ea eaba empa ena ha hae hape ho hore ka ke kapa la le li mme
            mo moo ne o oa re sa se tsa tse wa ya""",
        links="ea la tsa ya",
    ),
    "sv": Words(
        function_words="dessa denna hos samt kring",
        content_words="and beslut by dag del höger is sex vänster",
        links="av för i och på till",
        headings="sammanfattning bakgrund syfte metod resultat slutsats(?:er)? nyckelord",
        stock_phrases=r"\w{2,30}+-(?=,|\ (?:och|eller)\b) | (?<=\w):s",
    ),
    "tr": Words(
        function_words="""bir iki üç dört beş boyunca üzerine üzerinde arasında arasındaki yönelik
            ilişkin fazla özellikle""",
        content_words="at iş kaynak öz",
        links="ve",
        headings="özet öz giriş amaç gereç yöntem(?:ler)? bulgular sonuç(?:lar)? anahtar kelimeler",
        function_forms=r"\w{2,}(?:m[ıiuü]şt[ıiuü]r|m[ae]kt[ae]d[ıi]r|[ae]c[ae]kt[ıi]r|[ıiuü]yor)",
        # A name's ending follows an apostrophe: "Türkiye'de".
        stock_phrases=r"bu\ (?:çalışma|araştırma|makale|tez)\w{0,5} | (?<=\w)['’]\w{1,10}",
    ),
    "yi": Words(
        function_words="""אַ אַז אַן א אז אן אָבער אבער אָדער אדער אויך אויף און איז אין איר בײַ ביי
            דאָס דאס די דעם דער האָבן האבן האָט האט ווי וואָס וואס זי זיי זײַנען זיינען זיך זענען מיט
            מיר ניט נישט עס ער פֿאַר פאר פֿון פון צו""",
    ),
}
# Their stemmers cut derivations, such as "education" to "teach", and their nouns do not inflect.
_UNINFLECTED = ("id", "ms")
_ADJECTIVES_FOLLOW = ("ar", "ca", "eu", "fa", "ga", "id", "it", "ms", "pl", "ro", "st")


def other_language(code: str) -> Language:
    return assembled(
        code,
        _WORDS.get(code, Words()),
        Spelling(inflects_by_stem=code not in _UNINFLECTED),
        lower=_turkish_lower if code == "tr" else composed_lower,
        grammar=Grammar(adjectives_follow=code in _ADJECTIVES_FOLLOW),
    )


def _turkish_lower(word: str) -> str:
    return unicodedata.normalize("NFKC", word).replace("İ", "i").replace("I", "ı").lower()
