"""What a column's name says about it: that it is the thing to predict, a class, a quantity or an id."""

import re
import unicodedata
from dataclasses import dataclass


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


# Words for a target, from the surest to the weakest.
_EVENTS = _set(
    "survived survival died death churn churned exited attrition default defaulted fraud spam diagnosis disease "
    "stroke chd ahd malignant purchase purchased bought clicked converted subscribed admit admitted approved passed"
)
_CLASS_ROLES = _set("class classes label classe klasse clase")
_PLAIN_ROLES = _set("target label outcome")
_ROLES = _CLASS_ROLES | _PLAIN_ROLES | _set("response y cible ziel objetivo")
_USUAL_CLASSES = _set("species variety cultivar sentiment genre decision direction play espece especie")
_USUAL_AMOUNTS = _set(
    "price saleprice sales salary wage profit revenue charges tip mpg medv housevalue medhouseval yield quality "
    "satisfaction prix preis precio salaire"
)
_KINDS = _set("type category group cluster digit letter")
_POSSIBLE = _KINDS | _set("status result output grade score rating risk income cost value balance strength count cnt")
# What rows are described or filed by, and so seldom what is predicted.
_BACKGROUND = _set(
    "year month day weekday hour sex gender region country state city origin source comment comments note notes"
)

_QUANTITIES = _USUAL_AMOUNTS | _set(
    "x y z t time year years yr age days hours minutes seconds week month size area sqft length width height depth "
    "weight mass volume distance speed temperature temp pressure dose level experience population pop gdp income "
    "cost value amount total budget mileage count cnt children rooms"
)
_ID_WORDS = _set("id uid uuid guid key")
_ID_NAME = re.compile(
    r"no|nr|sn|idx|index|obs|rownames?|unnamed\d*|(row|serial|sl|sr|s|roll|record|case|account|order|invoice|ticket"
    r"|sample|samplecode|patient|subject|student|customer|user|employee|passenger|member|item|product)(id|no|nr|number)"
    r"|row|serial"
)
_ENTITIES = _set("patient subject student customer client user employee sample record case account code ref number")
_PLACEHOLDER = re.compile(r"(column|col|v|var|field)\d+|[a-s]")


@dataclass(frozen=True)
class ColumnName:
    """A column's name, split into words."""

    words: tuple[str, ...]

    @classmethod
    def of(cls, name: str) -> "ColumnName":
        """“SalePrice ($)” has the words sale and price. Case and accents do not count."""
        plain = "".join(char for char in unicodedata.normalize("NFKD", name[:200]) if not unicodedata.combining(char))
        plain = re.sub(r"(?<=\w)\s*[(\[].*[)\]]$", "", plain)
        return cls(tuple(re.findall(r"[^\W\d_]+|\d+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", plain).casefold())))

    @property
    def joined(self) -> str:
        return "".join(self.words)

    def _share(self, vocabulary: frozenset[str]) -> float:
        """1 if the name is one of these words, less if it only ends or begins with one, and otherwise 0."""
        words = self.words[1:] if self.words[:1] in (("is",), ("has",), ("median",)) else self.words
        if "".join(words) in vocabulary:
            return 1.0
        if words and words[-1] in vocabulary:
            return 0.65
        return 0.35 if words and words[0] in vocabulary else 0.0

    def target_points(self, is_class: bool) -> float:
        """How strongly the name says "predict this", from 11 down to less than 0."""
        points = max(
            (11 if is_class else 4) * self._share(_EVENTS),
            # "Passenger class" is an input far more often than "class" is.
            10 * self._share(_ROLES) ** 2,
            0 if _PLAIN_ROLES.isdisjoint(self.words) else 6.5,
            6 * self._share(_USUAL_CLASSES) ** 2 if is_class else 0,
            6 * self._share(_USUAL_AMOUNTS),
            2.5 * self._share(_POSSIBLE),
        )
        return points or (-3.0 if self.joined in _BACKGROUND else 0.0)

    @property
    def says_class(self) -> bool:
        return self._share(_CLASS_ROLES | _KINDS | _USUAL_CLASSES | {"diagnosis"}) > 0.6

    @property
    def says_split(self) -> bool:
        return self.joined in ("train", "istrain", "istest", "split", "fold", "kfold")

    @property
    def says_quantity(self) -> bool:
        return not _QUANTITIES.isdisjoint(self.words)

    @property
    def says_amount(self) -> bool:
        """Like `says_quantity`, but without the letters and words that can also name classes."""
        return self._share(_QUANTITIES - {"x", "y", "z", "t", "level", "quality", "value", "satisfaction"}) > 0.6

    @property
    def says_id(self) -> bool:
        return self._share(_ID_WORDS) > 0 or bool(_ID_NAME.fullmatch(self.joined))

    @property
    def may_be_id(self) -> bool:
        """Whether the name is that of a person or record, or a placeholder such as V1."""
        return self._share(_ENTITIES) > 0.6 or bool(_PLACEHOLDER.fullmatch(self.joined))
