package dev.fermata.processor.ir;

import com.palantir.javapoet.TypeName;
import java.util.Map;

/** A finished state machine: the fields that save its variables, by name, and its step. */
public record Machine(Frame frame, Map<String, TypeName> fields, Stmt.Block step) {}
