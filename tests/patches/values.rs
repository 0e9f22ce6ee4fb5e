//! The value lines of a patch.

use crate::kit::edits;

#[test]
fn each_prefix_does_its_work() {
    edits(
        "a = 1;b = 2;a = 3",
        &[
            ("a = 9", "a=1;b=2;a=3;a=9", 0),
            ("a,1 = 9", "b=2;a=1;a=9;a=3", 0),
            ("a,* = 9", "b=2;a=9;a=1;a=3", 0),
            ("a,2 = 9", "a=1;b=2;a=3;a=9", 0),
            ("@a = 9", "a=9;b=2;a=3", 0),
            ("@a,1 = 9", "a=1;b=2;a=9", 0),
            ("@a,* += 1", "a=2;b=2;a=4", 0),
            ("@a,2 = 9;@z = #$missing$", "a=1;b=2;a=3", 0),
            ("+a,* *= 2;$b = 7", "a=1;b=2;a=3;a=2;a=6;b=7", 0),
            ("!a = x", "b=2", 0),
            ("-a,1 = x;!b,4 = x", "a=1;b=2", 0),
            ("!a", "a=1;b=2;a=3", 0),
            ("%a *= 2", "b=2;a=2", 0),
            ("&a = 9;&c = 9", "a=1;b=2;a=3;c=9", 0),
            ("&a = #$missing$", "a=1;b=2;a=3", 1),
            ("#a = 9", "a=1;b=2;a=3", 0),
            ("%a,0 = 9;&c* = 9;%a?,1 = 9", "a=1;b=2;a=3", 4),
        ],
    );
}

#[test]
fn a_key_is_its_first_run_of_key_characters() {
    edits(
        "ab = 1;ac = 2",
        &[
            ("@ab:junk = 5", "ab=5;ac=2", 0),
            ("ab,-1 = 5", "ab=1;ac=2;ab,-1=5", 0),
            ("@ab*= 5", "ab=1;ac=2", 0),
            ("@a? = 5;!a*,0 = x", "ab=1;ac=2", 0),
            ("!a? = x", "", 0),
            ("@: = 5", "ab=1;ac=2", 1),
        ],
    );
}

#[test]
fn only_an_inner_node_can_be_renamed() {
    edits("C{}", &[("@C{ |any = D }", "D{}", 0), ("|any = D", "C{}", 1)]);
}

#[test]
fn numbers_are_read_and_printed_as_dot_net_does() {
    let rows = [
        ("-= .5", "9.5"),
        ("/= 3", "3.33333333333333"),
        ("!= 2.", "100"),
        ("*= +1e13", "100000000000000"),
        ("*= 1E14", "1E+15"),
        ("*= 1e-5", "0.0001"),
        ("*= -1.25e-6", "-1.25E-05"),
        ("!= 100", "1E+100"),
        ("/= 0", "Infinity"),
        ("-= Infinity", "-Infinity"),
        ("+= NaN", "NaN"),
        ("*= -0", "0"),
        ("+= 99999999999990.5", "100000000000001"),
        ("+= 999999999999989.75", "1E+15"),
    ];
    for (operation, result) in rows {
        edits("a = 10", &[(&format!("@a {operation}"), &format!("a={result}"), 0)]);
    }
    for other in ["2f", "1,000", "inf", "", "1e999"] {
        edits("a = 10", &[(&format!("@a += {other}"), "a=10", 1)]);
    }
    edits("a = x;a = 1;a = y", &[("@a,* += 1", "a=x;a=2;a=y", 2)]);
}

#[test]
fn regexes_follow_dot_net() {
    let rows = [
        (":a:o:", "Bonono 12"),
        ("/(?i)b/P", "Panana 12"),
        (":.*:x:ignored", "xx"),
        (r":(\d)(\d):$2$1x$0$&$$$9\n:", r"Banana 21x1212$$9\n"),
        (r":(?<=n)a(?!n):A:", "BananA 12"),
        (r":(an)\1::", "Ba 12"),
        (r":[a-z-[n]]::", "Bnn 12"),
        (r":(?<last>\d)$|(B):$1$2$1:", "BBanana 12"),
        (r":\ \d+\.?\/?::", "Banana"),
        (r":[\w-]+?\s:_:", "_12"),
    ];
    for (rule, result) in rows {
        edits("a = Banana 12", &[(&format!("@a ^= {rule}"), &format!("a={result}"), 0)]);
    }
    for rule in
        [":(:x:", ":a", "", ":a++:x:", r":\_:x:", r":\h:x:", ":[b-a]:x:", ":(?<o>a)(?<-o>n):x:"]
    {
        edits("a = Banana", &[(&format!("@a ^= {rule}"), "a=Banana", 1)]);
    }
    edits("a = one;b = n", &[("@a ^= #:$b$:-:", "a=o-e;b=n", 0)]);
}

#[test]
fn elements_are_edited_in_place() {
    edits(
        "v = 1, 2,,3;s = 4 5",
        &[
            ("@v[1] *= 10", "v=1,20,3;s=4 5", 0),
            ("@v[0] = x", "v=x, 2,3;s=4 5", 0),
            ("@s[*, ] += 1", "v=1, 2,,3;s=5 6", 0),
            ("@v[3] = 0;@s[*] += 1", "v=1, 2,,3;s=4 5", 2),
            ("%s[1, ] = 0", "v=1, 2,,3;s=0", 0),
        ],
    );
}
