tool: tool.o records.o
tool.o records.o: records.h

clean:
	rm -f tool *.o
