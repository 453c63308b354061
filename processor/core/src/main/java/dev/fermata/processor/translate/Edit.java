package dev.fermata.processor.translate;

import dev.fermata.processor.ir.Code;

/** Code that takes the place of a stretch of the user's text, which may be empty. */
record Edit(int from, int to, Code code) {
    static Edit insertion(int position, Object... pieces) {
        return new Edit(position, position, Code.of(pieces));
    }
}
