//! The built-in pictures of coins, guards, spikes and the like, with a letter for each pixel.

/// The greys take the colour of the thing that is drawn. Any other letter is transparent.
pub const COLORS: [(u8, [u8; 3]); 8] = [
    (b'#', [0xff, 0xff, 0xff]),
    (b'+', [0xc4, 0xc4, 0xc4]),
    (b'-', [0x8c, 0x8c, 0x8c]),
    (b'o', [0x12, 0x15, 0x1d]),
    (b'w', [0xf6, 0xf4, 0xee]),
    (b's', [0x96, 0xa0, 0xb5]),
    (b'b', [0xa8, 0x7c, 0x4a]),
    (b'y', [0xf0, 0xd0, 0x42]),
];

pub const COIN: &str = "
    ....oooooo....
    ..oo######oo..
    .o##ww######o.
    .o#w#++++###o.
    o#w#+####-##+o
    o#w+##--##-#+o
    o##+##--##-#+o
    o##+##--##-#+o
    o##+##--##-#+o
    o###+####-##+o
    .o###----##+o.
    .o########++o.
    ..oo++++++oo..
    ....oooooo....";

pub const GUARD: &str = "
    .oo..........oo.
    owwo..oooo..owwo
    owwooo####ooowwo
    .owo########owo.
    .oo##########oo.
    .o##oo####oo##o.
    o###woo##oow###o
    o##wwwo##wwwo##o
    o##wwoo##wwoo##o
    o###ww####ww##+o
    o#############+o
    o###ooooooooo++o
    o+##owowowowo++o
    .o+++++++++++-o.
    .o--oo-++-oo--o.
    ..oo..oooo..oo..";

pub const MINE: &str = "
    .......oo.......
    ......owwo......
    ..oo..owwo..oo..
    ..owoo####oowo..
    ...o########o...
    ...o#w######o...
    .oo#w#######+oo.
    oww####oo###+wwo
    oww####oo###+wwo
    .oo########++oo.
    ...o######++o...
    ...o++++++++o...
    ..owoo++++oowo..
    ..oo..owwo..oo..
    ......owwo......
    .......oo.......";

pub const SPIKE: &str = "
    ...w....
    ...ww...
    ...w+...
    ..#w++..
    ..##++..
    ..##++..
    .###+++.
    .###+++.
    ####++++
    --------";

pub const SPRING: &str = "
    .oooooooooooooo.
    o##############o
    o++++++++++++++o
    .oooooooooooooo.
    ...swwwwws......
    ......swwwwws...
    ...swwwwws......
    ......swwwwws...
    ...swwwwws......
    ......swwwwws...
    .oooooooooooooo.
    osssssssssssssso";

pub const FLAG: &str = "
    ..oo............
    .owwo...........
    .owwoooo........
    ..ow####ooo.....
    ..ow#######ooo..
    ..ow##########o.
    ..ow#######+++o.
    ..ow####+++ooo..
    ..ow++++ooo.....
    ..owoooo........
    ..owo...........
    ..owo...........
    ..owo...........
    ..owo...........
    ..owo...........
    ..owo...........
    ..owo...........
    ..owo...........
    ..owo...........
    ..owo...........
    ..owo...........
    .oosoo..........
    ossssso.........
    ooooooo.........";

pub const FINISH: &str = "
    .oo.............
    owwo............
    .osoooooooooooo.
    .oswwoowwoowwoo.
    .oswwoowwoowwoo.
    .osoowwoowwoowwo
    .osoowwoowwoowwo
    .oswwoowwoowwoo.
    .oswwoowwoowwoo.
    .osoowwoowwoowwo
    .osoowwoowwoowwo
    .osoooooooooooo.
    .oso............
    .oso............
    .oso............
    .oso............
    .oso............
    .oso............
    .oso............
    .oso............
    .oso............
    oosoo...........
    ossso...........
    ooooo...........";

pub const OPEN_DOOR: &str = "
    ....oooooooo....
    ..oo########oo..
    .o##++++++++##o.
    .o#+oooooooo+#o.
    o#+oooooooooo+#o
    o#+oooooooooo+#o
    o#+oooooooooo+#o
    o#+oooooooooo+#o
    o#+ooooowoooo+#o
    o#+ooooowwooo+#o
    o#+owwwwwwwoo+#o
    o#+owwwwwwwwo+#o
    o#+owwwwwwwoo+#o
    o#+ooooowwooo+#o
    o#+ooooowoooo+#o
    o#+oooooooooo+#o
    o#+oooooooooo+#o
    o#+oooooooooo+#o
    o#+oooooooooo+#o
    o#+oooooooooo+#o
    o#+----------+#o
    o#+++++++++++##o
    o##############o
    oooooooooooooooo";

pub const LOCKED_DOOR: &str = "
    ....oooooooo....
    ..oossssssssoo..
    .ossbbobbobbsso.
    .osbbbobbobbbso.
    osbbbbobbobbbbso
    osbbbbobbobbbbso
    osbbbboooobbbbso
    osbbbowwwwobbbso
    osbbowoooowobbso
    osbbowobbowobbso
    osbboooooooobbso
    osboyyyyyyyyobso
    osboyyyooyyyobso
    osboyyyooyyyobso
    osboyyyooyyyobso
    osboyyyyyyyyobso
    osbboooooooobbso
    osbbbbobbobbbbso
    osbbbbobbobbbbso
    osbbbbobbobbbbso
    osbbbbobbobbbbso
    osbbbbobbobbbbso
    osssssssssssssso
    oooooooooooooooo";

pub const RUNGS: &str = "
    obo..........obo
    oboooooooooooobo
    obbbbbbbbbbbbbbo
    oboooooooooooobo
    obo..........obo
    obo..........obo";
