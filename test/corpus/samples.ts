export const LONG_TEXTGRID = `File type = "ooTextFile"
Object class = "TextGrid"

xmin = 0
xmax = 1
tiers? <exists>
size = 2
item []:
    item [1]:
        class = "IntervalTier"
        name = "words"
        xmin = 0
        xmax = 1
        intervals: size = 2
        intervals [1]:
            xmin = -0
            xmax = 0.25
            text = ""
        intervals [2]:
            xmin = 2.5e-1
            xmax = 1
            text = "say ""é"" = 2!
now"
    item [2]:
        class = "TextTier"
        name = "tones"
        xmin = 0
        xmax = 1
        points: size = 1
        points [1]:
            number = 0.5
            mark = "H*"
`;

export const SHORT_TEXTGRID = `File type = "ooTextFile short"
"TextGrid"
0 1 <exists> 2 ! 2 tiers
"IntervalTier" "words" 0 1 2
0 0.25 ""
0.25 1 "say ""é"" = 2!
now"
"TextTier" "tones" 0 1 1
0.5 "H*"
`;

export const CTM = `;; two channels
call A 0.1 0.2 one 0.9
call B 0.2 0.5 yes
call A * * <ALT_BEGIN>
call A 1 0.5 two
call A * * <ALT>
call A 1 0.5 too
call A * * <ALT_END>
other 1 0 1 no
`;

export const MLF = `#!MLF!#
"*/one.rec"
0 1000000 w -310.5 ONE
1000000 3000000 ah -92.25
3000000 4000000 sil -8.0 SIL
.
"*/two.lab"
0 5000000 caf\\303\\251
.
`;
