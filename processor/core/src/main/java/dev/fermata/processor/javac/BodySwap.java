package dev.fermata.processor.javac;

import static java.util.Objects.requireNonNull;

import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import com.sun.tools.javac.code.Flags;
import com.sun.tools.javac.code.Symbol;
import com.sun.tools.javac.code.Symtab;
import com.sun.tools.javac.code.TypeAnnotations;
import com.sun.tools.javac.comp.Attr;
import com.sun.tools.javac.comp.AttrContext;
import com.sun.tools.javac.comp.Check;
import com.sun.tools.javac.comp.Enter;
import com.sun.tools.javac.comp.Env;
import com.sun.tools.javac.comp.Flow;
import com.sun.tools.javac.parser.ParserFactory;
import com.sun.tools.javac.tree.JCTree;
import com.sun.tools.javac.tree.JCTree.JCBlock;
import com.sun.tools.javac.tree.JCTree.JCClassDecl;
import com.sun.tools.javac.tree.JCTree.JCCompilationUnit;
import com.sun.tools.javac.tree.JCTree.JCMethodDecl;
import com.sun.tools.javac.tree.JCTree.JCStatement;
import com.sun.tools.javac.tree.JCTree.JCVariableDecl;
import com.sun.tools.javac.tree.TreeMaker;
import com.sun.tools.javac.tree.TreeScanner;
import com.sun.tools.javac.util.Context;
import com.sun.tools.javac.util.Options;
import dev.fermata.processor.ir.MappedText;
import dev.fermata.processor.javac.Compiler.Replacement;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import javax.lang.model.element.TypeElement;

/** Parses generated text, puts it into an analysed class, and has javac analyse it too. */
final class BodySwap {
    private final Context context;
    private final JCCompilationUnit unit;
    private final JCClassDecl topLevel;
    private final ClassFilePolish polish;
    private final BooleanSupplier isSound;

    BodySwap(Context context, TreePath topLevelClass, ClassFilePolish polish, BooleanSupplier isSound) {
        this.polish = polish;
        this.context = context;
        this.unit = (JCCompilationUnit) topLevelClass.getCompilationUnit();
        this.topLevel = (JCClassDecl) topLevelClass.getLeaf();
        this.isSound = isSound;
    }

    /** Gives the members that it has added for each of the user's. */
    Map<Tree, List<? extends Tree>> run(List<Replacement> replacements, Collection<TypeElement> imports) {
        imports.forEach(type -> addImport((Symbol.ClassSymbol) type));
        Iterator<JCTree> parsed = parse(replacements).iterator();
        if (!isSound.getAsBoolean()) {
            return Map.of();
        }
        replacements.forEach(replacement -> forgetClassesIn(member(replacement)));
        Map<JCTree, List<JCTree>> added = new HashMap<>();
        Map<JCClassDecl, List<JCTree>> addedByOwner = new LinkedHashMap<>();
        for (Replacement replacement : replacements) {
            JCClassDecl wrapper = (JCClassDecl) parsed.next();
            lines().noteParsed(wrapper);
            graft(replacement, wrapper.defs.head);
            added.put(member(replacement), wrapper.defs.tail);
            addedByOwner
                    .computeIfAbsent(owner(replacement), key -> new ArrayList<>())
                    .addAll(wrapper.defs.tail);
        }
        addedByOwner.forEach((owner, members) -> NewMembers.enter(context, owner, members));
        if (analyse(replacements, added)) {
            replacements.forEach(replacement -> polish(replacement, requireNonNull(added.get(member(replacement)))));
        }
        return Map.copyOf(added);
    }

    private boolean analyse(List<Replacement> replacements, Map<JCTree, List<JCTree>> added) {
        TreeMaker make = TreeMaker.instance(context).forToplevel(unit);
        Map<JCClassDecl, Env<AttrContext>> owners = new LinkedHashMap<>();
        for (Replacement replacement : replacements) {
            Env<AttrContext> scope = owners.computeIfAbsent(owner(replacement), key -> QuietScope.of(context, key.sym));
            // The body alone won't do: a constructor's is only valid inside its declaration.
            for (JCTree member : withAdded(replacement, requireNonNull(added.get(member(replacement))))) {
                StepBodies.uncopied(member, make, () -> Attr.instance(context).attribStat(member, scope));
            }
        }
        if (!isSound.getAsBoolean()) {
            return false;
        }
        owners.keySet().forEach(TypeAnnotations.instance(context)::organizeTypeAnnotationsBodies);
        Attr.instance(context).postAttr(topLevel);
        forgetFlowAnalysis();
        Flow.instance(context).analyzeTree(Enter.instance(context).getEnv(topLevel.sym), make);
        return true;
    }

    private void polish(Replacement replacement, List<JCTree> added) {
        for (JCTree member : withAdded(replacement, added)) {
            polish.afterAnalysis(member, replacement.debugNames());
            polish.blurFailures(member);
            if (!lines().needsEveryLine()) {
                polish.startLinesBehindGuards(member);
            }
        }
        if (!added.isEmpty()) {
            polish.attribute((JCMethodDecl) added.get(0), (JCMethodDecl) member(replacement));
        }
    }

    private static List<JCTree> withAdded(Replacement replacement, List<JCTree> added) {
        return Stream.concat(Stream.of(member(replacement)), added.stream()).toList();
    }

    private static JCClassDecl owner(Replacement replacement) {
        return (JCClassDecl) replacement.member().getParentPath().getLeaf();
    }

    private static JCTree member(Replacement replacement) {
        return (JCTree) replacement.member().getLeaf();
    }

    private void addImport(Symbol.ClassSymbol type) {
        if (unit.namedImportScope.findFirst(type.name, symbol -> symbol.equals(type)) == null) {
            unit.namedImportScope.importType(type.owner.members(), type.owner.members(), type);
        }
    }

    /** Gives, for each replacement, a class with that as its first member, and the added ones behind it. */
    private List<JCTree> parse(List<Replacement> replacements) {
        GeneratedLines lines = lines();
        StringBuilder text = new StringBuilder(" ".repeat(lines.end()));
        for (Replacement replacement : replacements) {
            JCTree member = member(replacement);
            if (!(member instanceof JCVariableDecl field)) {
                text.append("class Wrapper { void member() ");
            } else if ((field.mods.flags & Flags.ENUM) != 0) {
                text.append("enum ").append(field.sym.owner.name).append(" { ");
            } else {
                text.append("class Wrapper { Object member = ");
            }
            for (MappedText code : List.of(replacement.code(), replacement.added())) {
                lines.add(text.length(), code.text().length(), code.lines());
                text.append(code.text()).append("\n");
            }
            text.append(member instanceof JCVariableDecl ? ";}\n" : "}\n");
            lines.add(text.length(), 0, Map.of());
        }
        return ParserFactory.instance(context)
                .newParser(text, false, false, false)
                .parseCompilationUnit()
                .defs;
    }

    private GeneratedLines lines() {
        try {
            if (!(unit.lineMap instanceof GeneratedLines)) {
                unit.lineMap = new GeneratedLines(
                        unit.getSourceFile().getCharContent(true),
                        Options.instance(context).isSet("-Xjcov"));
            }
            return (GeneratedLines) unit.lineMap;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void graft(Replacement replacement, JCTree parsed) {
        JCTree member = member(replacement);
        if (member instanceof JCMethodDecl method) {
            JCBlock body = ((JCMethodDecl) parsed).body;
            List<JCStatement> statements = new ArrayList<>(body.stats);
            // Only in a constructor can anything come before them: the call of another.
            int index = 0;
            for (JCStatement old : method.body.stats) {
                if (replacement.kept().contains(old)) {
                    statements.add(index++, old);
                } else if (old.pos != method.body.pos) {
                    index++;
                }
            }
            body.stats = com.sun.tools.javac.util.List.from(statements);
            method.body = body;
        } else if (member instanceof JCBlock block) {
            block.stats = ((JCMethodDecl) parsed).body.stats;
        } else {
            ((JCVariableDecl) member).init = ((JCVariableDecl) parsed).init;
        }
    }

    /** Frees their names, since the new text declares them again. */
    private void forgetClassesIn(JCTree member) {
        Check check = Check.instance(context);
        member.accept(new TreeScanner() {
            @Override
            public void visitClassDef(JCClassDecl tree) {
                check.removeCompiled(tree.sym);
                check.clearLocalClassNameIndexes(tree.sym);
                Symtab.instance(context).removeClass(unit.modle, tree.sym.flatname);
                super.visitClassDef(tree);
            }
        });
    }

    /** Flow numbers the variables as it meets them, and would take a field with an old number for one it has met. */
    private void forgetFlowAnalysis() {
        topLevel.accept(new TreeScanner() {
            @Override
            public void visitVarDef(JCVariableDecl tree) {
                tree.sym.adr = -1;
                super.visitVarDef(tree);
            }
        });
    }
}
