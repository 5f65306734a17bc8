# Guards the assembler: jumps and constants past one byte, lines far apart, and captured parameters.
def choose(n, *rest, scale=2, **more):
    capture = lambda: (n, rest, scale, more)
    while True:
        if n == 100:
            return 100 * 1.5
        if n == 101:
            return 101 * 1.5
        if n == 102:
            return 102 * 1.5
        if n == 103:
            return 103 * 1.5
        if n == 104:
            return 104 * 1.5
        if n == 105:
            return 105 * 1.5
        if n == 106:
            return 106 * 1.5
        if n == 107:
            return 107 * 1.5
        if n == 108:
            return 108 * 1.5
        if n == 109:
            return 109 * 1.5
        if n == 110:
            return 110 * 1.5
        if n == 111:
            return 111 * 1.5
        if n == 112:
            return 112 * 1.5
        if n == 113:
            return 113 * 1.5
        if n == 114:
            return 114 * 1.5
        if n == 115:
            return 115 * 1.5
        if n == 116:
            return 116 * 1.5
        if n == 117:
            return 117 * 1.5
        if n == 118:
            return 118 * 1.5
        if n == 119:
            return 119 * 1.5
        if n == 120:
            return 120 * 1.5
        if n == 121:
            return 121 * 1.5
        if n == 122:
            return 122 * 1.5
        if n == 123:
            return 123 * 1.5
        if n == 124:
            return 124 * 1.5
        if n == 125:
            return 125 * 1.5
        if n == 126:
            return 126 * 1.5
        if n == 127:
            return 127 * 1.5
        if n == 128:
            return 128 * 1.5
        if n == 129:
            return 129 * 1.5
        if n == 130:
            return 130 * 1.5
        if n == 131:
            return 131 * 1.5
        if n == 132:
            return 132 * 1.5
        if n == 133:
            return 133 * 1.5
        if n == 134:
            return 134 * 1.5
        if n == 135:
            return 135 * 1.5
        if n == 136:
            return 136 * 1.5
        if n == 137:
            return 137 * 1.5
        if n == 138:
            return 138 * 1.5
        if n == 139:
            return 139 * 1.5
        if n == 140:
            return 140 * 1.5
        if n == 141:
            return 141 * 1.5
        if n == 142:
            return 142 * 1.5
        if n == 143:
            return 143 * 1.5
        if n == 144:
            return 144 * 1.5
        if n == 145:
            return 145 * 1.5
        if n == 146:
            return 146 * 1.5
        if n == 147:
            return 147 * 1.5
        if n == 148:
            return 148 * 1.5
        if n == 149:
            return 149 * 1.5
        if n == 150:
            return 150 * 1.5
        if n == 151:
            return 151 * 1.5
        if n == 152:
            return 152 * 1.5
        if n == 153:
            return 153 * 1.5
        if n == 154:
            return 154 * 1.5
        if n == 155:
            return 155 * 1.5
        if n == 156:
            return 156 * 1.5
        if n == 157:
            return 157 * 1.5
        if n == 158:
            return 158 * 1.5
        if n == 159:
            return 159 * 1.5


































































































































        n += 1
        if n > 200:
            return 1 / (capture()[0] - 201)

print(choose(100), choose(159, 5, scale=3, tag="t"), choose(0), choose(300))
try:
    choose(200)
except ZeroDivisionError as error:
    print(error.__traceback__.tb_next.tb_frame.f_code.co_name)
# expect {"fn": "choose", "args": ["159, 5", "scale=3, tag='t'"], "result": "238.5"}
# expect {"fn": "choose", "args": "200", "raised": "ZeroDivisionError"}
