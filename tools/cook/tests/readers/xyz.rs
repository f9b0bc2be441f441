use samehit_cook::{Model, Result, Transform, parse_xyz};

use crate::{assert_refused, assert_warns, damage, encodings, points};

const TEXT: &str = "1.5 -2 3\nNaN NaN NaN\n-4 5 0.25\n";

fn read(text: impl AsRef<[u8]>) -> Result<Model> {
    parse_xyz(text.as_ref(), &Transform::default())
}

#[test]
fn every_form_gives_the_same_points() {
    let mut files = encodings(TEXT);
    files.extend([",", ", ", ";", "\t"].map(|separator| TEXT.replace(' ', separator).into_bytes()));
    files.extend(
        [
            TEXT.replace('\n', " 255 0 wall\n"),
            format!("# from the y or x or z scanner\n//X Y Z\n\n{TEXT}% done\n"),
            "x,y,z\n1.5,-2,3\n7,,7\n-4,5,0.25".into(),
            format!("3\n{TEXT}"),
            "1\n1.5 -2 3 0\n2\ninf 0 0\n-4 5 0.25".into(),
            "\"id\",\"Z (m)\",\"X (m)\",\"Y (m)\"\na,3,1.5,-2\nb,nan,0,0\n,,,\nc,\"0.25\",-4,5"
                .into(),
        ]
        .map(String::into_bytes),
    );
    for file in files {
        let model = read(&file).unwrap();
        assert_eq!(points(&model), [[1.5, -2.0, 3.0], [-4.0, 5.0, 0.25]]);
        assert_eq!((model.dropped_points, model.warnings.len()), (1, 1));
    }
    assert_warns(&read(format!("Hall scan\n{TEXT}")).unwrap(), "text above the points left out: 1");
}

#[test]
fn faults_name_their_line_and_cause() {
    for (line, words) in [
        ("1,5 2,5 3,5", "decimal comma"),
        ("1,5;2;3", "decimal comma"),
        ("#DIV/0!,2,3", "not a number"),
        ("1 2", "needs x, y and z"),
        ("1 000 2 3", "4 columns, where the first point has 3"),
        ("total 2 3", "not a number"),
        ("0 0 20000", "try --scale 0.1"),
    ] {
        assert_refused(read(format!("{TEXT}{line}\n")), &["line 4", words]);
    }
    assert_refused(read(format!("4\n{TEXT}")), &["counts 4 points but holds 3"]);
    assert_refused(read("2\nhydrogen\nH 0 0 0\nH 0 0 0.74\n"), &["line 3", "\"H\""]);
    assert_refused(read("x,y,z\nn/a,2,3\n1,2,3"), &["line 2", "\"n/a\""]);
    assert_refused(read("x,y,z\n1,234.5,2,3"), &["line 2", "4 columns under 3 headings"]);
    assert_refused(read("x,y,z\n"), &["no line holds a point"]);
}

#[test]
fn damage_never_panics() {
    damage(format!("x,y,z\n3\n{TEXT}").as_bytes(), |bytes| drop(read(bytes)));
}
