//! Seeded random strings, damage and edits.

use fastrand::Rng;

use crate::kit::*;
use crate::plan::*;
use crate::support::Folder;

const PIECES: [&str; 34] = [
    "{",
    "}",
    "=",
    "//",
    "/",
    "\\",
    "\\u007B",
    "\\u005C",
    "\\n",
    "\n",
    "\r",
    "\t",
    " ",
    "\0",
    "\u{a0}",
    "\u{85}",
    "\u{2028}",
    "\u{feff}",
    "(",
    ")",
    ",",
    "#",
    "_",
    "\"",
    "'",
    "é",
    "🚀",
    "a",
    "True",
    "1",
    "0x1",
    "1.50",
    "PART",
    "#autoLOC_1",
];

/// A Lua literal of a string that is made to trip a reader.
fn awkward(random: &mut Rng) -> String {
    let text: String =
        (0..random.usize(0..6)).map(|_| PIECES[random.usize(..PIECES.len())]).collect();
    format!("'{}'", text.bytes().map(|byte| format!("\\{byte:03}")).collect::<String>())
}

#[test]
fn any_string_survives_a_save_as_a_field_a_key_a_node_a_name_or_an_id() {
    let mut random = Rng::with_seed(8);
    let strings: Vec<String> = (0..300).map(|_| awkward(&mut random)).collect();
    let body = "function M:on_save(node)
          node:add_node('OWN'):add_node('n' .. self.text):add(self.text, self.text)
        end
        function M:on_load(node)
          local child = node:node('OWN') and node:node('OWN'):nodes()[1]
          self.back = child and { child.kind:sub(2), child.keys[1], child:values()[1] }
        end";
    let plan = format!(
        "local strings = {{ {} }}
        ship = edit('v.toml')
        for index, text in ipairs(strings) do
          local part = ship:add('rig', ship.root)
          part.id, part:module('Test').text = text .. index .. text, text
        end
        local function check(vessel)
          for index, text in ipairs(strings) do
            local test = vessel:part(text .. index .. text):module('Test')
            is(test.text, text) is(names(test.back), names {{ text, text, text }})
          end
        end
        ship:save('s.craft') ship:save('s.toml') check(ship:launch()) world:save('s.sfs')
        check(launch('s.craft')) check(launch('s.toml')) check(world:load('s.sfs'))
        for _, text in ipairs(strings) do launch('v.toml').name = text end
        world:save('s.sfs') world:load('s.sfs')
        for index, text in ipairs(strings) do is(world.vessels[index + 2].name, text) end",
        strings.join(", ")
    );
    passes(&rigged("root core", "text = { default = 'usual', persistent = true }", body), &plan);
}

const VALUES: [&str; 12] = [
    "",
    "-1",
    "0",
    "3",
    "1e99",
    "1e999",
    "NaN",
    "99999999999",
    "True",
    "x_1",
    "top,Null_0",
    "top, 0",
];

fn damaged(text: &str, random: &mut Rng) -> String {
    let mut lines: Vec<String> = text.lines().map(String::from).collect();
    for _ in 0..random.usize(1..5) {
        let [at, other] = [(); 2].map(|()| random.usize(..lines.len()));
        let key = lines[at].split_once('=').map(|(key, _)| key.to_owned());
        let like = |line: &&String| key.as_ref().is_some_and(|key| line.starts_with(key));
        match (random.u8(..8), &key) {
            (0, _) => lines.swap(at, other),
            (1, Some(_)) => _ = lines.remove(at),
            (2, Some(_)) => lines.insert(other, lines[at].clone()),
            (3 | 4, Some(_)) => {
                lines[at] =
                    random.choice(Vec::from_iter(lines.iter().filter(like))).unwrap().clone()
            }
            (_, Some(key)) => {
                lines[at] = format!("{key}= {}", VALUES[random.usize(..VALUES.len())])
            }
            _ => {}
        }
    }
    lines.join("\n")
}

/// `CROSSFEED_SEED` tries other cases.
fn seeded() -> Rng {
    Rng::with_seed(std::env::var("CROSSFEED_SEED").map_or(9, |seed| seed.parse().unwrap()))
}

#[test]
fn a_damaged_file_is_refused_or_runs_and_what_runs_can_be_saved_and_opened() {
    const COUNT: usize = 80;
    let folder = with_showcase(Folder::new(""));
    folder.write("good.sfs", include_str!("fixtures/format-1.sfs"));
    follow(&folder, "good.sfs --for 0", "ship:save('good.craft') ship:save('good.toml')").clean();
    let mut random = seeded();
    for ending in ["sfs", "craft", "toml"] {
        let good = folder.read(&format!("good.{ending}"));
        (1..=COUNT).for_each(|case| {
            folder.write(&format!("{case}.{ending}"), damaged(&good, &mut random))
        });
        let open = if ending == "sfs" { "world:load" } else { "launch" };
        let plan = format!(
            "local opened = 0
            for case = 1, {COUNT} do
              if pcall(function() {open}(case .. '.{ending}') end) then
                -- A save opens even if one of its vessels cannot run.
                if '{ending}' ~= 'sfs' or #world.vessels == 4 then opened = opened + 1 end
                pcall(function() world.active_vessel:stage() world.active_vessel:stages() end)
                local count = #world.vessels
                wait(0.04) world:save('again.sfs') world:load('again.sfs')
                assert(#world.vessels >= count, case)
                for _, vessel in ipairs(world.vessels) do vessel:remove() end
              end
            end
            assert(opened > 5 and opened < {COUNT}, opened)"
        );
        follow(&folder, "good.sfs --for 100", &plan);
    }
}

#[test]
fn any_run_of_edits_dockings_and_explosions_leaves_what_a_save_gives_back() {
    let plan =
        format!("math.randomseed({}) {}", seeded().u32(..), include_str!("fixtures/shuffle.txt"));
    follow(&with_showcase(hangar("core probeCore", "")), "v.toml --for 1000", &plan).exits(0);
}
