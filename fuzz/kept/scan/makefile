M# git push -f
TEXT = git push -f
a: b ; git push -f
b:
	@echo é && \
	  git push -f
ifdef X
	-git push -f
endif
	rm -rf $(OUT) $(shell git rev-parse x)/*
