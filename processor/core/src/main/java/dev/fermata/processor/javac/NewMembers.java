package dev.fermata.processor.javac;

import com.sun.tools.javac.comp.Annotate;
import com.sun.tools.javac.comp.AttrContext;
import com.sun.tools.javac.comp.Enter;
import com.sun.tools.javac.comp.Env;
import com.sun.tools.javac.comp.MemberEnter;
import com.sun.tools.javac.tree.JCTree;
import com.sun.tools.javac.tree.JCTree.JCClassDecl;
import com.sun.tools.javac.util.Context;
import java.util.List;

/** Declares members in a class that javac has already analysed. */
final class NewMembers {
    private NewMembers() {}

    static void enter(Context context, JCClassDecl owner, List<JCTree> members) {
        if (members.isEmpty()) {
            return;
        }
        owner.defs = owner.defs.appendList(com.sun.tools.javac.util.List.from(members));
        Env<AttrContext> scope = Enter.instance(context).getEnv(owner.sym);
        // The classes come first, since the methods name them.
        Classes classes = new Classes(context, scope);
        for (JCTree member : members) {
            if (member instanceof JCClassDecl type) {
                type.accept(classes);
                type.sym.complete();
            }
        }
        members.forEach(new Methods(context, scope)::enter);
        Annotate.instance(context).flush();
    }

    /** javac's own instance has no public way to be given a scope. This one shares all its tables. */
    private static final class Classes extends Enter {
        Classes(Context context, Env<AttrContext> scope) {
            super(new Borrowed(context));
            env = scope;
        }
    }

    private static final class Methods extends MemberEnter {
        private final Env<AttrContext> scope;

        Methods(Context context, Env<AttrContext> scope) {
            super(new Borrowed(context));
            this.scope = scope;
        }

        void enter(JCTree member) {
            memberEnter(member, scope);
        }
    }

    /** Gives out javac's parts, and keeps a second instance of one from taking the place of the first. */
    private static final class Borrowed extends Context {
        private final Context real;

        Borrowed(Context real) {
            this.real = real;
        }

        @Override
        public <T> T get(Key<T> key) {
            return real.get(key);
        }

        @Override
        public <T> T get(Class<T> type) {
            return real.get(type);
        }

        @Override
        public <T> void put(Key<T> key, T part) {}
    }
}
