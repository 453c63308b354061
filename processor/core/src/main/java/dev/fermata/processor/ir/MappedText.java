package dev.fermata.processor.ir;

import java.util.NavigableMap;

/** Generated Java text, and the user's line for each stretch of it, by the offset where the stretch begins. */
public record MappedText(String text, NavigableMap<Integer, Integer> lines) {}
