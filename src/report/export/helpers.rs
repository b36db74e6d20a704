//! The functions that exported formulas call. `INT` stands for the type of numbers.

use super::language::Language;

/// Its name in a formula, where a function of a list is joined to it by `_`; its own name; the
/// helpers that it needs; and its code in C++, Python and Rust, empty where the language needs none.
type Helper = (&'static str, &'static str, &'static [&'static str], [&'static str; 3]);

/// Each comes after those that it needs.
#[rustfmt::skip]
const HELPERS: &[Helper] = &[
    ("", "algorithm", &[], ["#include <algorithm>", "", ""]),
    ("", "vector", &["algorithm"], ["#include <vector>", "", ""]),
    ("", "string", &["vector"], ["#include <string>", "", ""]),
    ("", "climits", &[], ["#include <climits>", "", ""]),
    ("", "map", &[], ["#include <map>", "", ""]),
    ("", "memo", &["map"], ["", "", "use std::{cell::RefCell, collections::HashMap};"]),
    ("", "stdexcept", &[], ["#include <stdexcept>", "", ""]),
    ("", "reduce", &[], ["", "from functools import reduce", ""]),
    ("", "xor", &[], ["", "from operator import xor", ""]),
    ("", "graph", &["map", "vector"], [
        "// The neighbours of each vertex.\ntypedef std::map<INT, std::vector<INT>> Adjacency;",
        "# A graph is a dict of the neighbours of each vertex.",
        "// The neighbours of each vertex.\ntype Adjacency = std::collections::BTreeMap<INT, Vec<INT>>;",
    ]),
    ("vertices", "vertices", &["graph"], [
        "std::vector<INT> vertices(const Adjacency& t) {\n    std::vector<INT> all;\n    for (const auto& entry : t) all.push_back(entry.first);\n    return all;\n}",
        "def vertices(t: dict) -> list:\n    return sorted(t)",
        "fn vertices(t: &Adjacency) -> Vec<INT> {\n    t.keys().copied().collect()\n}",
    ]),
    ("len_edges", "edge_count", &["graph"], [
        "INT edge_count(const Adjacency& t) {\n    INT ends = 0;\n    for (const auto& entry : t) ends += entry.second.size();\n    return ends / 2;\n}",
        "def edge_count(t: dict) -> int:\n    return sum(map(len, t.values())) // 2",
        "fn edge_count(t: &Adjacency) -> INT {\n    t.values().map(|around| around.len() as INT).sum::<INT>() / 2\n}",
    ]),
    ("components", "components", &["graph"], [
"std::vector<Adjacency> components(Adjacency left) {
    std::vector<Adjacency> parts;
    while (!left.empty()) {
        parts.emplace_back();
        for (std::vector<INT> waiting{left.begin()->first}; !waiting.empty();) {
            auto next = left.find(waiting.back());
            waiting.pop_back();
            if (next == left.end()) continue;
            waiting.insert(waiting.end(), next->second.begin(), next->second.end());
            parts.back().insert(*next);
            left.erase(next);
        }
    }
    return parts;
}",
"def components(t: dict) -> list:
    left, parts = dict(t), []
    for first in t:
        part, waiting = {}, [first]
        for v in waiting:
            if v in left:
                part[v] = left.pop(v)
                waiting += part[v]
        parts += [part] if part else []
    return parts",
"fn components(t: &Adjacency) -> Vec<Adjacency> {
    let (mut left, mut parts) = (t.clone(), Vec::new());
    while let Some(&first) = left.keys().next() {
        let (mut part, mut waiting) = (Adjacency::new(), vec![first]);
        while let Some(v) = waiting.pop() {
            if let Some(around) = left.remove(&v) {
                waiting.extend(&around);
                part.insert(v, around);
            }
        }
        parts.push(part);
    }
    parts
}",
    ]),
    ("sort", "sorted", &["vector"], [
        "std::vector<INT> sorted(std::vector<INT> a) {\n    std::sort(a.begin(), a.end());\n    return a;\n}",
        "",
        "fn sorted(a: &[INT]) -> Vec<INT> {\n    let mut a = a.to_vec();\n    a.sort();\n    a\n}",
    ]),
    ("reverse", "backwards", &["vector"], [
        "std::vector<INT> backwards(const std::vector<INT>& a) { return {a.rbegin(), a.rend()}; }",
        "def backwards(a: list) -> list:\n    return a[::-1]",
        "fn backwards(a: &[INT]) -> Vec<INT> {\n    a.iter().rev().copied().collect()\n}",
    ]),
    ("distinct", "all_differ", &["sorted"], [
        "bool all_differ(std::vector<INT> a) {\n    a = sorted(a);\n    return std::adjacent_find(a.begin(), a.end()) == a.end();\n}",
        "def all_differ(a: list) -> bool:\n    return len(set(a)) == len(a)",
        "fn all_differ(a: &[INT]) -> bool {\n    sorted(a).windows(2).all(|pair| pair[0] != pair[1])\n}",
    ]),
    ("mex", "mex", &["sorted"], [
        "INT mex(const std::vector<INT>& a) {\n    INT missing = 0;\n    for (INT x : sorted(a)) missing += x == missing;\n    return missing;\n}",
        "def mex(a: list) -> int:\n    return min(set(range(len(a) + 1)) - set(a))",
        "fn mex(a: &[INT]) -> INT {\n    sorted(a).iter().fold(0, |missing, &x| missing + INT::from(x == missing))\n}",
    ]),
    ("", "floor_mod", &[], ["INT floor_mod(INT a, INT b) { return (a % b != 0 && (a < 0) != (b < 0) ? b : 0) + a % b; }", "", "fn floor_mod(a: INT, b: INT) -> INT {\n    a % b + if a % b != 0 && (a < 0) != (b < 0) { b } else { 0 }\n}"]),
    ("", "floor_div", &["floor_mod"], ["INT floor_div(INT a, INT b) { return a / b - (floor_mod(a, b) != a % b); }", "", "fn floor_div(a: INT, b: INT) -> INT {\n    a / b - INT::from(floor_mod(a, b) != a % b)\n}"]),
    ("isqrt", "isqrt", &[], [
        "INT isqrt(INT x) {\n    INT r = x;\n    for (INT s = (x + 1) / 2; s < r; s = (s + x / s) / 2) r = s;\n    return r;\n}",
        "def isqrt(x: int) -> int:\n    r = 1 << (x.bit_length() + 1) // 2\n    while r * r > x:\n        r = (r + x // r) // 2\n    return r",
        "fn isqrt(x: INT) -> INT {\n    let (mut r, mut s) = (x, (x + 1) / 2);\n    while s < r {\n        r = s;\n        s = (s + x / s) / 2;\n    }\n    r\n}",
    ]),
    ("gcd", "igcd", &[], [
        "INT igcd(INT a, INT b) { return b ? igcd(b, a % b) : a < 0 ? -a : a; }",
        "from math import gcd as igcd",
        "fn igcd(a: INT, b: INT) -> INT {\n    if b == 0 { a.abs() } else { igcd(b, a % b) }\n}",
    ]),
    ("nimproduct", "nim_product", &[], [
        "INT nim_product(INT a, INT b, int h = 32) {\n    if (a < 2 || b < 2) return a * b;\n    INT f = (INT) 1 << h, low = nim_product(a % f, b % f, h / 2), high = nim_product(a / f, b / f, h / 2);\n    return (nim_product((a % f) ^ (a / f), (b % f) ^ (b / f), h / 2) ^ low) * f ^ low ^ nim_product(high, f / 2, h / 2);\n}",
        "def nim_product(a: int, b: int, h: int = 32) -> int:\n    if a < 2 or b < 2:\n        return a * b\n    f, h = 1 << h, h // 2\n    low, high = nim_product(a % f, b % f, h), nim_product(a // f, b // f, h)\n    return (nim_product(a % f ^ a // f, b % f ^ b // f, h) ^ low) * f ^ low ^ nim_product(high, f // 2, h)",
        "fn nim_product(a: INT, b: INT) -> INT {\n    fn within(a: INT, b: INT, f: INT) -> INT {\n        if a < 2 || b < 2 {\n            return a * b;\n        }\n        let root = 1 << (f.trailing_zeros() / 2);\n        let (low, high) = (within(a % f, b % f, root), within(a / f, b / f, root));\n        ((within((a % f) ^ (a / f), (b % f) ^ (b / f), root) ^ low) * f) ^ low ^ within(high, f / 2, root)\n    }\n    within(a, b, 1 << 32)\n}",
    ]),
    ("abs", "iabs", &[], ["INT iabs(INT x) { return x < 0 ? -x : x; }", "", ""]),
    ("", "ipow", &[], [
        "INT ipow(INT b, INT e) { return e ? b * ipow(b, e - 1) : 1; }",
        "",
        "fn ipow(b: INT, e: INT) -> INT {\n    b.pow(e as u32)\n}",
    ]),
    ("v2", "v2", &[], [
        "INT v2(INT x) { return x & 1 ? 0 : 1 + v2(x / 2); }",
        "def v2(x: int) -> int:\n    return (x & -x).bit_length() - 1",
        "fn v2(x: INT) -> INT {\n    x.trailing_zeros().into()\n}",
    ]),
    ("oddpart", "oddpart", &["v2"], [
        "INT oddpart(INT x) { return x ? x >> v2(x) : 0; }",
        "def oddpart(x: int) -> int:\n    return x >> v2(x) if x else 0",
        "fn oddpart(x: INT) -> INT {\n    if x == 0 { 0 } else { x >> v2(x) }\n}",
    ]),
    ("popcount", "ones", &[], [
        "INT ones(INT x) { return x ? 1 + ones(x & (x - 1)) : 0; }",
        "def ones(x: int) -> int:\n    return bin(x).count(\"1\")",
        "fn ones(x: INT) -> INT {\n    x.count_ones().into()\n}",
    ]),
    ("ilog", "ilog", &[], [
        "INT ilog(INT x, INT b) { return x < b ? 0 : 1 + ilog(x / b, b); }",
        "def ilog(x: int, b: int) -> int:\n    return 0 if x < b else 1 + ilog(x // b, b)",
        "fn ilog(x: INT, b: INT) -> INT {\n    if x < b { 0 } else { 1 + ilog(x / b, b) }\n}",
    ]),
    ("bitlen", "bitlen", &[], [
        "INT bitlen(INT x) { return x ? 1 + bitlen(x / 2) : 0; }",
        "def bitlen(x: int) -> int:\n    return x.bit_length()",
        "fn bitlen(x: INT) -> INT {\n    (INT::BITS - x.leading_zeros()).into()\n}",
    ]),
    ("valuation", "valuation", &[], [
        "INT valuation(INT x, INT p) { return x % p ? 0 : 1 + valuation(x / p, p); }",
        "def valuation(x: int, p: int) -> int:\n    return 0 if x % p else 1 + valuation(x // p, p)",
        "fn valuation(x: INT, p: INT) -> INT {\n    if x % p != 0 { 0 } else { 1 + valuation(x / p, p) }\n}",
    ]),
    ("sum_digits", "digit_sum", &[], [
        "INT digit_sum(INT x, INT b) { return x ? x % b + digit_sum(x / b, b) : 0; }",
        "def digit_sum(x: int, b: int) -> int:\n    return x % b + digit_sum(x // b, b) if x else 0",
        "fn digit_sum(x: INT, b: INT) -> INT {\n    if x == 0 { 0 } else { x % b + digit_sum(x / b, b) }\n}",
    ]),
    ("", "is_prime", &[], [
"// Miller-Rabin; these bases make it exact below 2^64.
bool is_prime(INT n) {
    for (int a : {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37}) {
        if (n % a == 0) return n == a;
        INT d = n - 1;
        while (d % 2 == 0) d /= 2;
        __int128 x = 1, b = a;
        for (INT e = d; e; e /= 2, b = b * b % n) if (e % 2) x = x * b % n;
        if (x == 1) continue;
        for (; x != n - 1; x = x * x % n) if ((d *= 2) == n - 1) return false;
    }
    return true;
}",
"# Miller-Rabin; these bases make it exact below 2^64.
def is_prime(n: int) -> bool:
    twos = ((n - 1) & (1 - n)).bit_length() - 1
    for a in (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37):
        if n % a == 0:
            return n == a
        d = (n - 1) >> twos
        if pow(a, d, n) != 1 and all(pow(a, d << i, n) != n - 1 for i in range(twos)):
            return False
    return True",
"// Miller-Rabin; these bases make it exact below 2^64.
fn is_prime(n: INT) -> bool {
    let (m, twos) = (n as u128, (n - 1).trailing_zeros());
    let pow = |a: u128, e: u128| (0..64).rev().fold(1, |x, i| x * x % m * (if e >> i & 1 == 1 { a } else { 1 }) % m);
    let d = (m - 1) >> twos;
    [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37].iter().all(|&a| m == a || pow(a, d) == 1 || (0..twos).any(|i| pow(a, d << i) == m - 1))
}",
    ]),
    ("", "factors", &["is_prime", "igcd", "vector"], [
"// The prime factors in order, by Pollard's rho method.
std::vector<INT> factors(INT n) {
    if (n < 2) return {};
    if (is_prime(n)) return {n};
    INT d = n % 2 ? n : 2;
    for (INT c = 1; d == n; c++) {
        __int128 x = 2, y = 2;
        for (d = 1; d == 1; d = igcd(x > y ? x - y : y - x, n)) {
            x = (x * x + c) % n, y = (y * y + c) % n, y = (y * y + c) % n;
        }
    }
    std::vector<INT> all = factors(d);
    for (INT p : factors(n / d)) all.push_back(p);
    std::sort(all.begin(), all.end());
    return all;
}",
"# The prime factors in order, by Pollard's rho method.
def factors(n: int) -> list:
    if n < 2 or is_prime(n):
        return [n] * (n > 1)
    c, d = 0, n if n % 2 else 2
    while d == n:
        c, d, x, y = c + 1, 1, 2, 2
        while d == 1:
            x, y = (x * x + c) % n, ((y * y + c) ** 2 + c) % n
            d = igcd(x - y, n)
    return sorted(factors(d) + factors(n // d))",
"// The prime factors in order, by Pollard's rho method.
fn factors(n: INT) -> Vec<INT> {
    if n < 2 || is_prime(n) {
        return vec![n; usize::from(n > 1)];
    }
    let (mut c, mut d) = (0, if n % 2 == 0 { 2 } else { n });
    while d == n {
        let (mut x, mut y) = (2, 2);
        (c, d) = (c + 1, 1);
        let next = |x: INT| ((i128::from(x) * i128::from(x) + c) % i128::from(n)) as INT;
        while d == 1 {
            (x, y) = (next(x), next(next(y)));
            d = igcd((x - y).abs(), n);
        }
    }
    let mut all = [factors(d), factors(n / d)].concat();
    all.sort();
    all
}",
    ]),
    ("len_factors", "factor_count", &["factors"], [
        "INT factor_count(INT n) { return factors(n).size(); }",
        "def factor_count(n: int) -> int:\n    return len(factors(n))",
        "fn factor_count(n: INT) -> INT {\n    factors(n).len() as INT\n}",
    ]),
    ("min_factors", "least_factor", &["factors"], [
        "INT least_factor(INT n) { return factors(n).front(); }",
        "def least_factor(n: int) -> int:\n    return factors(n)[0]",
        "fn least_factor(n: INT) -> INT {\n    factors(n)[0]\n}",
    ]),
    ("max_factors", "greatest_factor", &["factors"], [
        "INT greatest_factor(INT n) { return factors(n).back(); }",
        "def greatest_factor(n: int) -> int:\n    return factors(n)[-1]",
        "fn greatest_factor(n: INT) -> INT {\n    factors(n).into_iter().max().unwrap()\n}",
    ]),
    ("len_divisors", "divisor_count", &["factors"], [
        "INT divisor_count(INT n) {\n    INT count = n > 0, last = 0, run = 0;\n    for (INT p : factors(n)) run = p == last ? run + 1 : 1, last = p, count = count / run * (run + 1);\n    return count;\n}",
        "def divisor_count(n: int) -> int:\n    count, primes = int(n > 0), factors(n)\n    for p in set(primes):\n        count *= primes.count(p) + 1\n    return count",
        "fn divisor_count(n: INT) -> INT {\n    let mut runs = std::collections::BTreeMap::new();\n    factors(n).into_iter().for_each(|p| *runs.entry(p).or_insert(1) += 1);\n    INT::from(n > 0) * runs.values().product::<INT>()\n}",
    ]),
    ("primepi", "primes_up_to", &["is_prime", "algorithm"], [
        "// This takes time in proportion to x.\nINT primes_up_to(INT x) {\n    INT count = 0;\n    for (INT p = 2; p <= x; p++) count += is_prime(p);\n    return count;\n}",
        "# This takes time in proportion to x.\ndef primes_up_to(x: int) -> int:\n    return sum(map(is_prime, range(2, x + 1)))",
        "// This takes time in proportion to x.\nfn primes_up_to(x: INT) -> INT {\n    (2..=x).filter(|&p| is_prime(p)).count() as INT\n}",
    ]),
];

/// The helper that stands for a function of the language, if the target needs one.
pub fn find(meaning: &str, language: Language) -> Option<&'static str> {
    let helper = HELPERS.iter().find(|helper| helper.0 == meaning)?;
    (!helper.3[language as usize].is_empty()).then_some(helper.1)
}

/// The code of these helpers and of all that they need.
pub fn code(names: &[&str], language: Language, int: &str) -> Vec<String> {
    let (mut needed, mut texts) = (names.to_vec(), Vec::new());
    for (_, name, needs, code) in HELPERS.iter().rev() {
        if needed.contains(name) {
            needed.extend(*needs);
            texts.push(code[language as usize].replace("INT", int) + "\n");
        }
    }
    let is_import =
        |text: &String| ["#include ", "from ", "use "].iter().any(|word| text.starts_with(word));
    let (imports, rest): (Vec<_>, Vec<_>) = texts.into_iter().rev().partition(is_import);
    [imports.concat()].into_iter().chain(rest).filter(|text| !text.trim().is_empty()).collect()
}
