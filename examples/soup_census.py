"""What do random soups leave, and how long did the one with the rarest object take?"""

import gpuca

found = gpuca.census(10, rule="Life", symmetry="D8_1", seed=1)
for code, count in list(found.counts.items())[:5]:
    print(
        f"{count / found.soups:6.2f} a soup: {code}, of period {gpuca.load(code).identify().period}"
    )

rarest = list(found.counts)[-1]
soup = gpuca.load(found.samples[rarest])
print(f"{found.samples[rarest]} leaves {rarest} after {soup.identify().lifespan} generations")
